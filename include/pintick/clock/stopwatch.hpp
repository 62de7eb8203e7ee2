#pragma once

#include <type_traits>
#include <utility>

#include "pintick/clock/clock_policy.hpp"
#include "pintick/clock/monotonic_clock.hpp"

namespace pintick {

// Measures the time since its construction. If the clock goes backwards, the reading is negative.
template <ClockPolicy Clock = MonotonicClock>
class Stopwatch {
 public:
  Stopwatch() : Stopwatch(Clock{}) {}
  explicit Stopwatch(Clock clock) : clock_(std::move(clock)), started_(clock_.now()) {}

  // The time so far, without the pauses.
  double seconds() const {
    return before_pause_ +
           (running_ ? clock_detail::seconds_between(clock_, started_, clock_.now()) : 0);
  }
  // Stops counting until resume() or lap().
  void pause() {
    before_pause_ = seconds();
    running_ = false;
  }
  void resume() {
    if (!std::exchange(running_, true)) started_ = clock_.now();
  }
  // Returns the reading and starts again from zero, losing no time in between.
  double lap() {
    const auto now = clock_.now();
    const double since_start = running_ ? clock_detail::seconds_between(clock_, started_, now) : 0;
    started_ = now;
    running_ = true;
    return std::exchange(before_pause_, 0.0) + since_start;
  }

 private:
  mutable Clock clock_;
  double before_pause_ = 0;
  bool running_ = true;
  std::decay_t<decltype(std::declval<Clock&>().now())> started_;
};

// Adds its own lifetime, in seconds, to `total`, which must outlive it.
template <ClockPolicy Clock = MonotonicClock>
class ScopedTimer {
 public:
  [[nodiscard("a temporary ScopedTimer ends at once; give it a name")]] explicit ScopedTimer(
      double& total, Clock clock = Clock{})
      : total_(total), watch_(std::move(clock)) {}
  ScopedTimer(const ScopedTimer&) = delete;
  ScopedTimer& operator=(const ScopedTimer&) = delete;
  ~ScopedTimer() { total_ += watch_.seconds(); }

 private:
  double& total_;
  Stopwatch<Clock> watch_;
};

}  // namespace pintick
