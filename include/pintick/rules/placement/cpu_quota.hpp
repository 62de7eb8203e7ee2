#pragma once

#include "pintick/base/config.hpp"
#include "pintick/rules/placement/host_queries.hpp"
#include "pintick/topology/job.hpp"

namespace pintick::rules_detail {

// The working threads of a control group could use more CPU time than its quota allows.
OptionalFinding diagnose_cpu_quota(const topology_detail::HostView& host);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/placement/cpu_quota.ipp"
#endif
