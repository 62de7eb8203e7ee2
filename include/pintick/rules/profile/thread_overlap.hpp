#pragma once

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/report.hpp"

namespace pintick::rules_detail {

// Notes on the regions whose threads were not inside together.
Findings diagnose_thread_overlap(const Report& report);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/profile/thread_overlap.ipp"
#endif
