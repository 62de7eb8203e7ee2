#pragma once

#include <algorithm>
#include <cstdint>

#include "pintick/clock/keep.hpp"
#include "pintick/region/call_tree.hpp"
#include "pintick/region/names.hpp"
#include "pintick/region/registry.hpp"

namespace pintick::region_detail {

// The cost of one begin and end, measured on a scratch tree. Inlined into the code of a
// report, it would be optimised less than they are.
[[gnu::noinline]] inline double measure_region_cost(RegionClock clock, double seconds_per_tick) {
  constexpr int call_count = 200;
  char name[] = "overhead";
  keep(name);                       // A caller's name is unknown to the compiler too.
  auto* const tree = new CallTree;  // Too large for a small stack. Its calls never throw.
  std::int64_t min_ticks = INT64_MAX;
  for (int round = 0; round < 10; ++round) {
    const std::int64_t start = clock.now();
    for (int call = 0; call < call_count; ++call) {
      tree->begin(TerminatedName{name}, false, clock);
      tree->end(TerminatedName{name}, clock.now());
    }
    min_ticks = std::min(min_ticks, clock.now() - start);
  }
  delete tree;
  return static_cast<double>(min_ticks) * seconds_per_tick / call_count;
}

}  // namespace pintick::region_detail
