#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/placement/cpu_lists.hpp"
#include "pintick/placement/divide.hpp"
#include "pintick/placement/restrictions.hpp"
#include "pintick/topology/machine.hpp"

// From the launch masks of a host's ranks to the CPUs that each rank may place its threads on.
namespace pintick::placement_detail {

// Ranks that were started with the same mask, counted from 0 on the host.
struct RankGroup {
  CpuSet cpus{};
  std::vector<std::size_t> ranks{};
};

void add_to_group(std::vector<RankGroup>& groups, const CpuSet& cpus, std::size_t rank);

std::size_t count_ranks(const std::vector<RankGroup>& groups);

// The masks point into `groups`.
std::vector<const CpuSet*> mask_of_each_rank(const std::vector<RankGroup>& groups);

CpuSet all_cpus(const std::vector<RankGroup>& groups);

std::vector<RankGroup> restrict_groups(const Machine& machine, std::vector<RankGroup> groups,
                                       const Restrictions& restrictions);

// Each rank's CPUs in compact order. Empty if the threads do not fit, with the reason in
// `shortage`.
std::vector<Cpus> share_out(const Machine& machine, const std::vector<RankGroup>& groups, Team team,
                            bool oversubscribe, std::string& shortage);

}  // namespace pintick::placement_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/placement/shares.ipp"
#endif
