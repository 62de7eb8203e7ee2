#pragma once

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/rules/placement/host_queries.hpp"
#include "pintick/topology/job.hpp"

namespace pintick::rules_detail {

CpuSet find_numa_nodes(const topology_detail::HostView& host, const CpuSet& cpus);

// A rank is on more NUMA nodes than the counts call for.
OptionalFinding diagnose_numa_spanning(const topology_detail::HostView& host);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/placement/numa_spanning.ipp"
#endif
