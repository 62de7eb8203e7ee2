#pragma once

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/rules/measurement/affected_ranks.hpp"
#include "pintick/rules/measurement/throttled.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

inline double compute_throttled_share(const RankResult& rank) {
  const Evidence& evidence = rank.evidence;
  const bool is_significant =
      evidence.throttled_periods > 0 &&
      evidence.throttled_seconds >= catalogue::Throttled::stopped_share * evidence.seconds;
  return is_significant ? evidence.throttled_seconds / evidence.seconds : 0;
}

PINTICK_INLINE Findings diagnose_throttling(const std::vector<RankResult>& ranks) {
  const AffectedRanks affected{ranks, compute_throttled_share};
  if (!affected.worst) return {};
  const Evidence& evidence = affected.worst->evidence;
  return {catalogue::Throttled::warning(
      affected.who + " is in a control group that was stopped " +
          text::count(evidence.throttled_periods, "time") + " in " +
          text::seconds(evidence.seconds) + ", for " + text::seconds(evidence.throttled_seconds) +
          " summed over its CPUs." + affected.others,
      "Raise the quota (cpu.max, or the container's CPU limit), or use fewer threads.",
      "A CPU quota allows less than the CPU mask suggests.", affected.hosts)};
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
