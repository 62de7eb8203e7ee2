#pragma once

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/result.hpp"

namespace pintick::rules_detail {

// Findings on the clock and the build, which make the time unreliable on any load.
Findings diagnose_timing_validity(const Result& result);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/measurement/doubtful_timing.ipp"
#endif
