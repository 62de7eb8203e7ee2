#pragma once

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/report.hpp"

namespace pintick::rules_detail {

Findings diagnose_imbalance(const Report& report);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/profile/imbalance.ipp"
#endif
