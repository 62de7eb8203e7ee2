#pragma once

#include <cstddef>
#include <string>
#include <utility>

#include "pintick/rules/placement/affinity_groups.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE std::vector<AffinityGroup> find_affinity_groups(
    const std::vector<const ThreadPlace*>& threads, const CpuSet& all) {
  std::vector<std::string> masks;
  masks.reserve(threads.size());
  for (const ThreadPlace* thread : threads) masks.push_back(thread->cpus.str());
  const auto groups = topology_detail::group_equal(masks);
  std::vector<AffinityGroup> affinity_groups;
  for (const auto& outer : groups) {
    AffinityGroup group{threads[outer.front()]->cpus};
    if (group.cpus.empty()) continue;
    for (const auto& inner : groups) {
      const CpuSet& cpus = threads[inner.front()]->cpus;
      if (&inner != &outer && (cpus.size() >= group.cpus.size() || !group.cpus.contains(cpus)))
        continue;
      for (const std::size_t index : inner) group.threads.push_back(threads[index]);
    }
    affinity_groups.push_back(std::move(group));
  }
  if (!all.empty()) affinity_groups.push_back({all, threads});
  return affinity_groups;
}

PINTICK_INLINE std::vector<AffinityGroup> find_affinity_groups(
    const topology_detail::HostView& host) {
  std::vector<const ThreadPlace*> threads;
  for (const topology_detail::RankView& rank : host.ranks)
    threads.insert(threads.end(), rank.working.begin(), rank.working.end());
  return find_affinity_groups(threads, host.used);
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
