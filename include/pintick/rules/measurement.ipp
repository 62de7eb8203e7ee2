#pragma once

#include "pintick/rules/measurement.hpp"
#include "pintick/rules/measurement/disturbed.hpp"
#include "pintick/rules/measurement/doubtful_timing.hpp"
#include "pintick/rules/measurement/swapping.hpp"
#include "pintick/rules/measurement/throttled.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick {

PINTICK_INLINE Findings diagnose_measurement(const Result& result) {
  Findings findings = rules_detail::diagnose_timing_validity(result);
  for (const Findings& found : {rules_detail::diagnose_disturbance(result.ranks, result.placement),
                                rules_detail::diagnose_throttling(result.ranks),
                                rules_detail::diagnose_swapping(result.ranks)}) {
    for (const Finding& finding : found) findings.push_back(finding);
  }
  return findings;
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
