#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/region.hpp"

namespace pintick::rules_detail {

// A whole run also faults its code in from disk, so unlike a timed loop it needs many faults, and
// they are a warning only where memory is short as well.
Findings diagnose_host_swapping(const std::vector<HostUsage>& hosts, double run_seconds);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/profile/host_memory.ipp"
#endif
