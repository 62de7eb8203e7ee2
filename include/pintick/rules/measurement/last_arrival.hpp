#pragma once

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/result.hpp"

namespace pintick::rules_detail {

// Says who arrived last how often. That is `late-rank` only if it is consistent and matters: by
// more than the ranks' clocks and starts may differ, and by a share of the measured time.
Findings diagnose_last_arrival(const Result& result, double uncertainty);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/measurement/last_arrival.ipp"
#endif
