#pragma once

#include <functional>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/group/group.hpp"
#include "pintick/placement/placement_policy.hpp"
#include "pintick/records/layout.hpp"
#include "pintick/topology/machine.hpp"
#include "pintick/topology/plan.hpp"

namespace pintick::group_detail {

// These are collective, and an error on one rank is thrown on every rank. They need no hwloc.

// The machine that `load` returns on the first rank of this host, with this rank's launch mask.
Machine load_once_per_host(const Group& group, const std::function<Machine()>& load);

// Plans one host, given the launch mask of each of its ranks.
using HostPlanner = std::function<Plan(const std::vector<CpuSet>& masks)>;

// The plan that `plan_host` returns on the first rank of this host, with Plan::rank set to this
// rank's. `mask` is this rank's launch mask.
Plan plan_once_per_host(const Group& group, const CpuSet& mask, int thread_count,
                        const HostPlanner& plan_host);

// The same for a placement policy, with the launch mask in `machine`.
Plan plan_group(const Group& group, const Machine& machine,
                const placement_detail::PolicyRef& policy, Threads threads);

// The layouts of all hosts, with equal ones merged, on rank 0. Empty elsewhere.
std::vector<Layout> gather_layouts(const Group& group, const Machine& machine);

}  // namespace pintick::group_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/group/per_host.ipp"
#endif
