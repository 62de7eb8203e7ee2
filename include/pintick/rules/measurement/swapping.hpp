#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/result.hpp"

namespace pintick::rules_detail {

Findings diagnose_swapping(const std::vector<RankResult>& ranks);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/measurement/swapping.ipp"
#endif
