#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/result.hpp"
#include "pintick/records/thread_place.hpp"

namespace pintick::rules_detail {

Findings diagnose_disturbance(const std::vector<RankResult>& ranks,
                              const std::vector<ThreadPlace>& placement = {});

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/measurement/disturbed.ipp"
#endif
