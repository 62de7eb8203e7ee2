#pragma once

#include <concepts>
#include <type_traits>

#include "pintick/base/config.hpp"

namespace pintick::clock_detail {

template <class Clock>
concept HasTickPeriod = requires(Clock& clock) {
  { clock.seconds_per_tick() } -> std::convertible_to<double>;
};

template <class Instant>
concept TimePoint = requires(const Instant& instant) {
  typename Instant::period;
  (instant - instant).count();
};

// An integer without a period is refused: a misspelt seconds_per_tick would make ticks into
// seconds.
template <class Instant, class Clock>
concept InstantOf =
    std::floating_point<std::remove_cvref_t<Instant>> || TimePoint<std::remove_cvref_t<Instant>> ||
    (std::integral<std::remove_cvref_t<Instant>> && HasTickPeriod<Clock>);

}  // namespace pintick::clock_detail

namespace pintick {

// A type whose now() returns seconds, ticks of seconds_per_tick(), or a std::chrono time point.
// name(), note() and resolution() are optional.
template <class Clock>
concept ClockPolicy = requires(Clock& clock) {
  { clock.now() } -> clock_detail::InstantOf<Clock>;
};

}  // namespace pintick

namespace pintick::clock_detail {

template <ClockPolicy Clock, class Instant>
double seconds_between([[maybe_unused]] Clock& clock, const Instant& start, const Instant& end) {
  if constexpr (TimePoint<Instant>) {
    using Period = typename Instant::period;
    return static_cast<double>((end - start).count()) * Period::num / Period::den;
  } else {
    // Unsigned ticks that ran backwards must come out negative, not huge.
    const double ticks =
        end >= start ? static_cast<double>(end - start) : -static_cast<double>(start - end);
    if constexpr (HasTickPeriod<Clock>) {
      return ticks * clock.seconds_per_tick();
    } else {
      return ticks;
    }
  }
}

}  // namespace pintick::clock_detail
