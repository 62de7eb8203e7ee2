#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/report.hpp"

// The audit of running processes. A CpuSet serves here as a set of their ids.
namespace pintick::audit_detail {

// Other processes of this host, as the ranks of one job.
Report inspect_others(const std::vector<int>& root_pids);

}  // namespace pintick::audit_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/audit/inspect_others.ipp"
#endif
