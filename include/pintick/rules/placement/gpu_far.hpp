#pragma once

#include "pintick/base/config.hpp"
#include "pintick/rules/placement/host_queries.hpp"
#include "pintick/topology/job.hpp"

namespace pintick::rules_detail {

// A rank has no CPU in its GPU's NUMA node, though the job has some.
OptionalFinding diagnose_gpu_far(const topology_detail::HostView& host);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/placement/gpu_far.ipp"
#endif
