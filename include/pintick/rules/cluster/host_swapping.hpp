#pragma once

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/load.hpp"

namespace pintick::rules_detail {

// Both samples, some time apart, must show it.
Findings diagnose_host_swapping(const records_detail::Load& earlier,
                                const records_detail::Load& later);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/cluster/host_swapping.ipp"
#endif
