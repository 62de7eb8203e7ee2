#pragma once

#include "pintick/clock/clock_policy.hpp"
#include "pintick/clock/keep.hpp"
#include "pintick/clock/monotonic_clock.hpp"
#include "pintick/records/result.hpp"

namespace pintick {
namespace clock_detail {

template <class Clock>
double measure_resolution(Clock& clock) {
  // Waits out the coarsest common tick, 10 ms. A clock that never moves gives 0.
  const double deadline = wall_seconds() + 0.012;
  double smallest = 0;
  auto previous = clock.now();
  for (int reads = 1, steps = 0; steps < 32 && reads < 2000000; ++reads) {
    const auto current = clock.now();
    const double step = seconds_between(clock, previous, current);
    previous = current;
    if (step > 0) {
      if (steps++ == 0 || step < smallest) smallest = step;
    }
    if (reads % 256 == 0 && wall_seconds() > deadline) break;
  }
  return smallest;
}

template <class Clock>
double measure_read_cost(Clock& clock) {
  constexpr int reads = 64;
  double min_cost = 0;
  for (int attempt = 0; attempt < 3; ++attempt) {
    const double start = wall_seconds();
    for (int i = 0; i < reads; ++i) keep(clock.now());
    const double cost = (wall_seconds() - start) / reads;
    if (attempt == 0 || cost < min_cost) min_cost = cost;
  }
  return min_cost;
}

}  // namespace clock_detail

// Measures the cost of a read and, unless the clock has resolution(), its smallest step, which is
// often coarser than its tick. Takes up to 12 ms.
template <ClockPolicy Clock>
ClockInfo clock_info(Clock&& clock) {
  ClockInfo info{"custom"};
  if constexpr (requires { clock.name(); }) info.name = clock.name();
  if constexpr (requires { clock.note(); }) info.note = clock.note();
  if constexpr (requires { clock.resolution(); }) {
    info.resolution = clock.resolution();
  } else {
    info.resolution = clock_detail::measure_resolution(clock);
  }
  info.cost = clock_detail::measure_read_cost(clock);
  return info;
}

}  // namespace pintick
