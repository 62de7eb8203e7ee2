#pragma once

#include <algorithm>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/rules/measurement/affected_ranks.hpp"
#include "pintick/rules/measurement/swapping.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

inline double count_significant_major_faults(const RankResult& rank) {
  const auto faults = static_cast<double>(rank.evidence.major_faults);
  using Swapping = catalogue::Swapping;
  const double seconds = rank.evidence.seconds;
  const bool is_significant =
      faults >= std::max(Swapping::min_fault_count, Swapping::fast_per_second * seconds) ||
      faults >= std::max(Swapping::many_faults, Swapping::slow_per_second * seconds);
  return is_significant ? faults : 0;
}

PINTICK_INLINE Findings diagnose_swapping(const std::vector<RankResult>& ranks) {
  const AffectedRanks affected{ranks, count_significant_major_faults};
  if (!affected.worst) return {};
  const Evidence& evidence = affected.worst->evidence;
  return {catalogue::Swapping::warning(
      affected.who + " waited for the disk in " +
          text::count(evidence.major_faults, "major fault") + " during " +
          text::seconds(evidence.seconds) + ", with " + text::bytes(evidence.available_bytes) +
          " of memory available." + affected.others,
      "Use fewer ranks a host or a smaller problem, or raise the job's memory limit.",
      "Memory is being swapped, or a mapped file is not in the page cache.", affected.hosts)};
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
