#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"

namespace pintick::rules_detail {

inline constexpr std::size_t max_region_name = 255;
inline constexpr std::size_t max_region_depth = 128;
inline constexpr std::size_t max_reentries = 262144;  // More than fit on a usual stack.
inline constexpr std::size_t max_regions_per_thread = 32768;
inline constexpr std::size_t max_merged_regions = 1000000;
inline constexpr std::size_t max_trace_events = 4000000;

enum class FaultKind {
  backwards,
  crossed,
  not_begun,
  left_open,
  too_deep,
  too_many_reentries,
  too_many,
  too_many_merged,
  unnamed,
  name_truncated,
  unfinished,  // Open when pintick itself chose to report, which is not misuse.
};
inline constexpr std::size_t fault_kind_count = static_cast<std::size_t>(FaultKind::unfinished) + 1;

struct TimerFault {
  FaultKind kind{};
  std::string name{};   // Empty if there were too many faults to keep their names.
  std::string other{};  // The region that was innermost, or the parent.
  std::uint64_t count = 1;
  double seconds = 0;  // The most negative interval.
  int rank = 0;        // The lowest that had it.
  int ranks = 1;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("kind", self.kind);
    visit("name", self.name);
    visit("other", self.other);
    visit("count", self.count);
    visit("seconds", self.seconds);
    visit("rank", self.rank);
    visit("ranks", self.ranks);
  }
};

// One finding for each distinct fault, however often and on however many ranks it happened.
Findings diagnose_timer_faults(const std::vector<TimerFault>& faults,
                               const std::vector<std::string>& rank_hosts);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/profile/timer_faults.ipp"
#endif
