#pragma once

#include <algorithm>
#include <string>

#include "pintick/base/error.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/placement/near.hpp"
#include "pintick/placement/wording.hpp"
#include "pintick/records/thread_place.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::placement_detail {

inline const std::vector<Device>& get_devices(const Machine& machine,
                                              const Restrictions& restrictions) {
  const bool gpus = restrictions.near == Near::gpu;
  const std::vector<Device>& devices = gpus ? machine.gpus : machine.nics;
  if (devices.empty()) {
    throw Error(std::string("the topology lists no ") + (gpus ? "GPU" : "working network adapter") +
                "; " + wording_for(restrictions.caller).drop_near +
                ", or load one with its I/O devices");
  }
  return devices;
}

PINTICK_INLINE int distance(const Cpus& machine, const CpuSet& cpus, const Device& device) {
  if (!(widened(machine, device.cpus, Level::numa) & cpus).empty()) return 0;
  return (widened(machine, device.cpus, Level::package) & cpus).empty() ? 2 : 1;
}

// The GPU of each rank: the nearest to its mask that has capacity left, so unbound rank i gets GPU
// i. No GPU gets two ranks more than another. A rank's choice depends only on the ranks before it.
inline std::vector<std::size_t> match_gpus(const Machine& machine,
                                           const std::vector<RankGroup>& groups) {
  const std::size_t gpus = machine.gpus.size();
  std::vector<std::vector<int>> distances(groups.size());
  std::vector<std::size_t> group_of(count_ranks(groups));
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const CpuSet& mask = groups[group].cpus;
    for (const Device& gpu : machine.gpus) {
      const bool local = !(gpu.cpus & mask).empty();
      distances[group].push_back(local ? -1 : distance(machine.cpus, mask, gpu));
    }
    for (const std::size_t rank : groups[group].ranks) group_of[rank] = group;
  }
  const std::size_t even = group_of.size() / gpus;
  std::size_t extra = group_of.size() % gpus;
  std::vector<std::size_t> rank_counts(gpus);
  std::vector<std::size_t> chosen;
  for (const std::size_t group : group_of) {
    SortKey best{{3}, 0};
    for (std::size_t gpu = 0; gpu < gpus; ++gpu) {
      if (rank_counts[gpu] >= even + (extra > 0 ? 1 : 0)) continue;
      best =
          std::min(best, SortKey{{distances[group][gpu], static_cast<int>(rank_counts[gpu])}, gpu});
    }
    if (++rank_counts[best.index] > even) --extra;
    chosen.push_back(best.index);
  }
  return chosen;
}

// Narrows each rank to the CPUs in the same `level` as its device, if its mask has any of them.
inline std::vector<RankGroup> narrow_groups(const Machine& machine,
                                            const std::vector<RankGroup>& groups,
                                            const Restrictions& restrictions, Level level) {
  std::vector<CpuSet> device_cpus;
  for (const Device& device : get_devices(machine, restrictions)) {
    device_cpus.push_back(widened(machine.cpus, device.cpus, level));
  }
  std::vector<std::size_t> gpus;
  if (restrictions.near == Near::gpu) gpus = match_gpus(machine, groups);
  std::vector<CpuSet> masks(count_ranks(groups));
  for (const RankGroup& group : groups) {
    // Adapters are interchangeable, so a group spreads over those that it can reach.
    std::vector<std::size_t> reachable;
    for (std::size_t i = 0; i < device_cpus.size(); ++i) {
      if (!(device_cpus[i] & group.cpus).empty()) reachable.push_back(i);
    }
    for (std::size_t i = 0; i < group.ranks.size(); ++i) {
      CpuSet& mask = masks[group.ranks[i]];
      if (!reachable.empty()) {
        mask = group.cpus &
               device_cpus[gpus.empty() ? reachable[i * reachable.size() / group.ranks.size()]
                                        : gpus[group.ranks[i]]];
      }
      if (mask.empty()) mask = group.cpus;
    }
  }
  std::vector<RankGroup> narrowed;
  for (std::size_t rank = 0; rank < masks.size(); ++rank) add_to_group(narrowed, masks[rank], rank);
  return narrowed;
}

// Shares may hold different hardware threads of one core, which then serves neither alone.
inline bool has_core_per_thread(const std::vector<Cpus>& shares, std::size_t threads) {
  Cpus all;
  std::size_t cores = 0;
  for (const Cpus& share : shares) {
    if (count_cores(share) < threads) return false;
    cores += count_cores(share);
    all.insert(all.end(), share.begin(), share.end());
  }
  return count_cores(all) == cores;
}

PINTICK_INLINE std::vector<Cpus> share_out_near(const Machine& machine,
                                                const std::vector<RankGroup>& groups, Team team,
                                                const Restrictions& restrictions,
                                                const std::vector<Cpus>& unconstrained) {
  const bool has_dedicated_cores = team.spread && has_core_per_thread(unconstrained, team.threads);
  for (const Level level : {Level::cpu, Level::numa, Level::package}) {
    if (restrictions.near == Near::nic && level == Level::cpu) continue;
    std::string shortage;
    auto shares = share_out(machine, narrow_groups(machine, groups, restrictions, level), team,
                            false, shortage);
    if (!shares.empty() && (!has_dedicated_cores || has_core_per_thread(shares, team.threads)))
      return shares;
  }
  return {};
}

PINTICK_INLINE std::size_t choose_adapter(const Cpus& machine, const std::vector<Device>& adapters,
                                          const CpuSet& cpus, const std::vector<int>& rank_counts) {
  SortKey best{{3}, 0};
  for (std::size_t i = 0; i < adapters.size(); ++i) {
    best = std::min(best, SortKey{{distance(machine, cpus, adapters[i]), rank_counts[i]}, i});
  }
  return best.index;
}

PINTICK_INLINE void assign_devices(const Machine& machine, const std::vector<RankGroup>& groups,
                                   const Restrictions& restrictions, Plan& plan) {
  const std::vector<Device>& devices = get_devices(machine, restrictions);
  std::vector<std::size_t> gpus;
  if (restrictions.near == Near::gpu) gpus = match_gpus(machine, groups);
  std::vector<int> rank_counts(devices.size());
  CpuSet far_ranks;
  std::size_t chosen = 0;
  CpuSet local;
  for (ThreadPlace& place : plan.placement) {
    if (place.thread == 0) {
      chosen = gpus.empty() ? choose_adapter(machine.cpus, devices, place.cpus, rank_counts)
                            : gpus[static_cast<std::size_t>(place.rank)];
      ++rank_counts[chosen];
      local = widened(machine.cpus, devices[chosen].cpus, Level::numa);
    }
    if ((place.cpus & local).empty()) far_ranks.insert(place.rank);
    if (gpus.empty()) {
      place.nic = devices[chosen].name;
    } else {
      place.gpu = devices[chosen].pci;
    }
  }
  if (far_ranks.empty()) return;
  const auto note = gpus.empty() ? catalogue::NicFar::note : catalogue::GpuFar::note;
  plan.findings.push_back(
      note("the host's rank " + far_ranks.str() + " has threads outside its device's NUMA node",
           "use fewer ranks or threads, or a launch mask that reaches the device's CPUs", {}, {}));
}

}  // namespace pintick::placement_detail
PINTICK_DETAIL_END_UNTIMED
