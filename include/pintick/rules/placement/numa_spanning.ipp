#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "pintick/catalogue/placement.hpp"
#include "pintick/rules/placement/advice.hpp"
#include "pintick/rules/placement/numa_spanning.hpp"
#include "pintick/topology/levels.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE CpuSet find_numa_nodes(const topology_detail::HostView& host, const CpuSet& cpus) {
  return topology_detail::domains_of(topology_detail::only(host.cpus, cpus),
                                     topology_detail::Level::numa) -
         CpuSet{-1};
}

PINTICK_INLINE OptionalFinding diagnose_numa_spanning(const topology_detail::HostView& host) {
  // What would be better depends on the ranks that were not seen.
  if (find_numa_nodes(host, host.used).size() < 2 || host.peers > host.ranks.size())
    return std::nullopt;
  const std::vector<CpuSet> better = plan_balanced_cpus(host);
  std::size_t excess = 0;
  std::size_t unavoidable = 0;
  const topology_detail::RankView* widest = &host.ranks.front();
  for (std::size_t i = 0; i < better.size(); ++i) {
    const std::size_t nodes = find_numa_nodes(host, host.ranks[i].cpus).size();
    excess += nodes;
    unavoidable += find_numa_nodes(host, better[i]).size();
    if (nodes > find_numa_nodes(host, widest->cpus).size()) widest = &host.ranks[i];
  }
  const CpuSet nodes = find_numa_nodes(host, widest->cpus);
  if (excess <= unavoidable || nodes.size() < 2) return std::nullopt;
  // A single rank may be spread for the bandwidth, and the kernel keeps unbound ones near their
  // memory.
  const bool unbound = widest->working.front()->cpus.contains(host.cpuset);
  return catalogue::NumaSpanning::warning_if(
      !unbound && host.ranks.size() > 1,
      format_rank(*widest) + (unbound ? " is unbound and may move across" : " straddles") +
          " NUMA nodes " + nodes.str() + " (CPU " + widest->cpus.str() +
          "), though it would fit in fewer",
      "put " + format_mapping(host, better) +
          (host.ranks.size() == 1 && !is_placed_by_run(host)
               ? ", as with taskset -c"
               : ": " + format_run_advice(host, "--policy balanced --threads " +
                                                    std::to_string(get_max_team_size(host)))));
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
