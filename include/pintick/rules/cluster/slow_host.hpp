#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/rules/cluster/slot_record.hpp"

namespace pintick::rules_detail {

// Compares each slot with the same slot of other hosts, so one that is slow everywhere blames no
// host.
Findings diagnose_slow_hosts(const std::vector<KernelSurvey>& surveys);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/cluster/slow_host.ipp"
#endif
