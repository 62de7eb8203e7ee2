#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/region/registry.hpp"
#include "pintick/report/trace.hpp"

namespace pintick::region_detail {

// Converts ticks to seconds on the monotonic clock, by one instant that is known on both.
struct TickScale {
  std::int64_t ticks = 0;
  double seconds = 0;
  double seconds_per_tick = 1e-9;

  // The present, with the rate since `origin`: a short calibration would drift over a long run.
  static TickScale take(RegionClock clock, const clock_detail::CounterReading& origin);

  double to_seconds(std::int64_t other_ticks) const {
    return seconds + static_cast<double>(other_ticks - ticks) * seconds_per_tick;
  }
};

// This rank's latest `max_event_count` events and its open regions, in seconds on the monotonic
// clock.
report_detail::RankTrace read_trace(const Registry& registry, int rank, const std::string& host,
                                    std::size_t max_event_count);

// The same of any trees, at the time `now`.
report_detail::RankTrace read_trace(const std::vector<const CallTree*>& trees, const TickScale& now,
                                    std::size_t max_event_count);

Findings diagnose_dropped_events(const std::vector<report_detail::RankTrace>& ranks);

}  // namespace pintick::region_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/region/read_trace.ipp"
#endif
