#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/process.hpp"
#include "pintick/topology/job.hpp"
#include "pintick/topology/levels.hpp"

// What the placement rules share. Each rule looks at one host and gives at most one finding.
namespace pintick::rules_detail {

using OptionalFinding = std::optional<Finding>;

std::string format_rank(const topology_detail::RankView& rank);

std::size_t get_max_team_size(const topology_detail::HostView& host);

// The cores that the job could use and no working thread may run on. None is known to be idle
// unless all of the host's ranks were seen.
topology_detail::Cpus find_idle_cores(const topology_detail::HostView& host);

// Without the topology a CPU may be half a core.
std::string format_core_count(const topology_detail::HostView& host, std::size_t count);

// ", with 6 cores idle", or nothing if none is known to be.
std::string format_idle_cores(const topology_detail::HostView& host, const char* prefix);

// Where the balanced policy would put each rank of the host.
std::vector<CpuSet> plan_balanced_cpus(const topology_detail::HostView& host);

std::string format_mapping(const topology_detail::HostView& host, const std::vector<CpuSet>& cpus);

// Whether an OpenMP runtime is told to bind, which narrows the first thread before it starts
// others.
bool binds_first_thread(const Process& process);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/placement/host_queries.ipp"
#endif
