#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "pintick/base/cpu_set.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/placement/near.hpp"
#include "pintick/records/layout.hpp"
#include "pintick/rules/placement/advice.hpp"
#include "pintick/rules/placement/nic_far.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE OptionalFinding diagnose_nic_far(const topology_detail::HostView& host) {
  if (!host.layout) return std::nullopt;
  const std::vector<Device>& adapters = host.layout->nics;
  std::vector<int> users(adapters.size());
  CpuSet far;
  std::vector<std::string> better;
  for (const topology_detail::RankView& rank : host.ranks) {
    for (const Device& named : adapters) {
      if (rank.first->nic != named.name) continue;
      const std::size_t best =
          placement_detail::choose_adapter(host.cpus, adapters, rank.cpus, users);
      ++users[best];
      if (placement_detail::distance(host.cpus, rank.cpus, adapters[best]) >=
          placement_detail::distance(host.cpus, rank.cpus, named))
        continue;
      far.insert(rank.id());
      better.push_back(adapters[best].name + " for " + format_rank(rank));
    }
  }
  if (far.empty()) return std::nullopt;
  return catalogue::NicFar::warning(
      "rank " + far.str() + " is set to use a network adapter though another is nearer",
      "use " + topology_detail::some_of(better, 7) +
          ": name all of these adapters in the variable, and " +
          format_run_advice(host, "--near nic") + "; measure whether it matters");
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
