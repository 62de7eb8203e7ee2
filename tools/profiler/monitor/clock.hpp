#pragma once

#include <cstdint>
#include <ctime>

#include "pintick/clock/monotonic_clock.hpp"
#include "pintick/region/read_trace.hpp"

namespace pintick::profiler {

// On the monotonic clock, as are all of the monitor's instants.
inline double get_seconds() { return 1e-9 * static_cast<double>(MonotonicClock{}.now()); }

inline double get_own_cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// The clock that the agents and the region runtime read.
inline region_detail::RegionClock get_region_clock() {
  static const region_detail::RegionClock clock{clock_detail::kernel_clock_source() ==
                                                clock_detail::counter_source};
  return clock;
}

// Its first call sets the origin from which the rate is measured.
inline region_detail::TickScale take_tick_scale() {
  static const clock_detail::CounterReading origin = clock_detail::CounterReading::take();
  return region_detail::TickScale::take(get_region_clock(), origin);
}

}  // namespace pintick::profiler
