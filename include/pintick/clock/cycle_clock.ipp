#pragma once

#include "pintick/base/read_file.hpp"
#include "pintick/base/text.hpp"
#include "pintick/clock/cycle_clock.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::clock_detail {

PINTICK_INLINE std::string kernel_clock_source() {
  return text::trim(
      base_detail::read_file("/sys/devices/system/clocksource/clocksource0/current_clocksource"));
}

PINTICK_INLINE Counter::Counter(const std::string& clock_source)
    : trusted(clock_source == counter_source) {
  if (!trusted) {
    note = "The kernel's clock source is " + (clock_source.empty() ? "unknown" : clock_source) +
           ", not " + counter_source + ", so the monotonic clock stands in for the cycle counter.";
    return;
  }
  const CounterReading first = CounterReading::take();
  CounterReading last = first;
  // Long enough that an error of one tick, or of 20 ns, is under 100 ppm.
  while (last.nanoseconds - first.nanoseconds < 2000000 || last.ticks - first.ticks < 10000) {
    last = CounterReading::take();
  }
  seconds_per_tick = last.seconds_per_tick_since(first);
}

PINTICK_INLINE const Counter& Counter::of_this_machine() {
  static const Counter counter(kernel_clock_source());
  return counter;
}

}  // namespace pintick::clock_detail
PINTICK_DETAIL_END_UNTIMED
