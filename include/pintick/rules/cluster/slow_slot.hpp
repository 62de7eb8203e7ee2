#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/rules/cluster/slot_record.hpp"

namespace pintick::rules_detail {

Findings diagnose_slow_slots(const std::vector<KernelSurvey>& surveys);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/cluster/slow_slot.ipp"
#endif
