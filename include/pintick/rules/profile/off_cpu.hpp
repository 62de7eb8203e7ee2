#pragma once

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/region.hpp"

namespace pintick::rules_detail {

// All that its threads lost in these ways, however little. The queue's time includes a quota's.
double compute_lost_cpu_seconds(const RankProfile& rank);

// The maximum such delay of any rank. Ranks may differ by that much though their work is even.
double compute_max_delay_seconds(const Profile& profile);

Findings diagnose_off_cpu(const Profile& profile);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/profile/off_cpu.ipp"
#endif
