#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pintick/base/cpu_set.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/placement/near.hpp"
#include "pintick/records/layout.hpp"
#include "pintick/records/process.hpp"
#include "pintick/rules/placement/advice.hpp"
#include "pintick/rules/placement/gpu_far.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE OptionalFinding diagnose_gpu_far(const topology_detail::HostView& host) {
  if (!host.layout) return std::nullopt;
  CpuSet far;
  std::vector<std::string> better;
  for (const topology_detail::RankView& rank : host.ranks) {
    const Gpu* gpu = rank.process->gpu();
    const std::string address = gpu ? gpu->pci : rank.first->gpu.value_or("");
    for (const Device& device : host.layout->gpus) {
      if (device.pci != address || placement_detail::distance(host.cpus, rank.cpus, device) == 0 ||
          (device.cpus & host.cpuset).empty()) {
        continue;
      }
      far.insert(rank.id());
      better.push_back(format_rank(rank) + " within CPU " + (device.cpus & host.cpuset).str());
    }
  }
  if (far.empty()) return std::nullopt;
  return catalogue::GpuFar::warning("rank " + far.str() + " runs in another NUMA node than its GPU",
                                    "put " + topology_detail::some_of(better, 7) + ": " +
                                        format_run_advice(host, "--near gpu") +
                                        "; measure whether it matters",
                                    "GPUs are not numbered in the order of the NUMA nodes");
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
