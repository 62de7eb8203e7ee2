#pragma once

#include <cstddef>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/placement/cpu_lists.hpp"
#include "pintick/placement/divide.hpp"
#include "pintick/placement/restrictions.hpp"
#include "pintick/placement/shares.hpp"
#include "pintick/records/layout.hpp"
#include "pintick/topology/machine.hpp"
#include "pintick/topology/plan.hpp"

// Places ranks near GPUs or network adapters.
namespace pintick::placement_detail {

// 0 in the same NUMA node, 1 in the same package, 2 elsewhere.
int distance(const Cpus& machine, const CpuSet& cpus, const Device& device);

// As close to the devices as the thread count allows. Empty if they fit only further away.
// `unconstrained` is what the ranks would get without regard to devices.
std::vector<Cpus> share_out_near(const Machine& machine, const std::vector<RankGroup>& groups,
                                 Team team, const Restrictions& restrictions,
                                 const std::vector<Cpus>& unconstrained);

// The least used of the nearest adapters.
std::size_t choose_adapter(const Cpus& machine, const std::vector<Device>& adapters,
                           const CpuSet& cpus, const std::vector<int>& rank_counts);

void assign_devices(const Machine& machine, const std::vector<RankGroup>& groups,
                    const Restrictions& restrictions, Plan& plan);

}  // namespace pintick::placement_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/placement/near.ipp"
#endif
