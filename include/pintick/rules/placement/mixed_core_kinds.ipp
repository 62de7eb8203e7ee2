#pragma once

#include <optional>
#include <vector>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/text.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/rules/placement/advice.hpp"
#include "pintick/rules/placement/mixed_core_kinds.hpp"
#include "pintick/topology/levels.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE OptionalFinding diagnose_mixed_core_kinds(const topology_detail::HostView& host) {
  for (const topology_detail::RankView& rank : host.ranks) {
    const std::vector<topology_detail::Cpus> kinds = topology_detail::runs(
        topology_detail::only(host.cpus, rank.cpus), topology_detail::Level::kind);
    if (rank.working.size() < 2 || kinds.size() < 2) continue;
    const CpuSet fast = topology_detail::ids_of(kinds.front());
    const topology_detail::Cpus all_fast =
        topology_detail::runs(topology_detail::only(host.cpus, host.cpuset | rank.cpus),
                              topology_detail::Level::kind)
            .front();
    const bool fits = host.threads <= topology_detail::count_cores(all_fast);
    // The scheduler prefers the fast cores as long as they are enough.
    const bool free_to_move = fits && rank.working.front()->cpus == rank.cpus;
    return catalogue::MixedCoreKinds::warning_if(
        !free_to_move,
        "the " + text::count(rank.working.size(), "thread") + " of " + format_rank(rank) +
            " may run on fast cores (CPU " + fast.str() + ") and on slower ones (CPU " +
            (rank.cpus - fast).str() + ')',
        (fits ? "put " + format_mapping(host, plan_balanced_cpus(host))
              : "schedule loops dynamically, or keep to the fast cores") +
            ": " + format_run_advice(host, "--cpus " + topology_detail::ids_of(all_fast).str()));
  }
  return std::nullopt;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
