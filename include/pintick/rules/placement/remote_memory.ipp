#pragma once

#include <cstddef>
#include <optional>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/records/process.hpp"
#include "pintick/rules/placement/numa_spanning.hpp"
#include "pintick/rules/placement/remote_memory.hpp"
#include "pintick/topology/levels.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE OptionalFinding diagnose_remote_memory(const topology_detail::HostView& host) {
  const CpuSet nodes = find_numa_nodes(host, topology_detail::ids_of(host.cpus));
  for (const topology_detail::RankView& rank : host.ranks) {
    const Process& process = *rank.process;
    if (process.node_bytes.empty()) continue;
    const CpuSet own = find_numa_nodes(host, rank.cpus);
    double all_bytes = 0;
    double far_bytes = 0;
    CpuSet far;
    for (std::size_t index = 0; index < process.node_bytes.size(); ++index) {
      const auto node = static_cast<int>(index);
      all_bytes += process.node_bytes[index];
      if (process.node_bytes[index] == 0 || own.contains(node) || !nodes.contains(node)) continue;
      far_bytes += process.node_bytes[index];
      far.insert(node);
    }
    const bool bound =
        process.memory_policy.starts_with("bind") || process.memory_policy.starts_with("prefer");
    if (own.empty() || far.empty() || far_bytes < catalogue::RemoteMemory::far_share * all_bytes ||
        (!bound && all_bytes < catalogue::RemoteMemory::min_bytes)) {
      continue;
    }
    return catalogue::RemoteMemory::warning(
        text::format("%.0f%% of the ", 100 * far_bytes / all_bytes) + text::bytes(all_bytes) +
            " of " + format_rank(rank) + " is on NUMA node " + far.str() +
            ", and it runs on node " + own.str(),
        bound ? "start it with `numactl --localalloc` in place of the --membind, --preferred or "
                "srun --mem-bind that you set now"
              : "pin the threads before they first touch their data, and check with numastat that "
                "their own node has room",
        bound ? "its memory policy is " + text::printable(process.memory_policy)
              : "it was moved after it touched its data, or its own node was full");
  }
  return std::nullopt;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
