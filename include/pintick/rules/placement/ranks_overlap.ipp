#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/named.hpp"
#include "pintick/base/text.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/records/thread_place.hpp"
#include "pintick/rules/placement/advice.hpp"
#include "pintick/rules/placement/affinity_groups.hpp"
#include "pintick/rules/placement/ranks_overlap.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

// Counts no more of a rank's threads than it has CPUs: the rest are stacked whatever others do.
inline std::size_t count_required_cpus(const AffinityGroup& group, const CpuSet& ranks) {
  std::size_t demand = 0;
  for (const int rank : ranks) {
    std::size_t threads = 0;
    CpuSet cpus;
    for (const ThreadPlace* thread : group.threads) {
      if (thread->rank != rank) continue;
      ++threads;
      cpus = cpus | thread->cpus;
    }
    demand += std::min(threads, cpus.size());
  }
  return demand;
}

PINTICK_INLINE OptionalFinding diagnose_ranks_overlap(const topology_detail::HostView& host) {
  for (const AffinityGroup& group : find_affinity_groups(host)) {
    if (group.threads.size() <= group.cpus.size() || group.cpus.contains(host.cpuset)) continue;
    CpuSet ranks;
    for (const ThreadPlace* thread : group.threads) ranks.insert(thread->rank);
    if (count_required_cpus(group, ranks) <= group.cpus.size()) continue;
    const Tags& variables = host.ranks.front().process->environment;
    const bool listed = variables.get("OMP_PLACES").find('{') != std::string::npos ||
                        variables.has("GOMP_CPU_AFFINITY");
    const bool bound = listed || variables.has("OMP_PROC_BIND") || variables.has("OMP_PLACES") ||
                       variables.has("KMP_AFFINITY");
    return catalogue::RanksOverlap::warning(
        "ranks " + ranks.str() + " have " + text::count(group.threads.size(), "thread") +
            " confined to CPU " + group.cpus.str() + format_idle_cores(host, ", with "),
        (listed && !is_placed_by_run(host) ? "drop the explicit CPU list, and " : "") +
            format_launch_advice(host),
        bound ? "the ranks start with the same mask, and each OpenMP runtime picks the "
                "same CPUs from it"
              : "the ranks were bound to the same CPUs");
  }
  return std::nullopt;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
