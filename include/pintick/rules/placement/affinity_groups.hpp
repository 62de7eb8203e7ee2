#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/records/thread_place.hpp"
#include "pintick/topology/job.hpp"

namespace pintick::rules_detail {

// Threads that cannot leave a set of CPUs. Masks may overlap freely, as the scheduler spreads
// threads out; only a group with more threads than CPUs is sure to wait.
struct AffinityGroup {
  CpuSet cpus{};
  std::vector<const ThreadPlace*> threads{};
};

// One for each different mask, and one for all the masks together.
std::vector<AffinityGroup> find_affinity_groups(const std::vector<const ThreadPlace*>& threads,
                                                const CpuSet& all);

std::vector<AffinityGroup> find_affinity_groups(const topology_detail::HostView& host);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/placement/affinity_groups.ipp"
#endif
