#pragma once

#include <cstddef>
#include <string>

#include "pintick/base/error.hpp"
#include "pintick/base/pack.hpp"
#include "pintick/group/per_host.hpp"
#include "pintick/os/affinity/launch_mask.hpp"
#include "pintick/placement/plan.hpp"
#include "pintick/records/thread_place.hpp"
#include "pintick/topology/job.hpp"
#include "pintick/topology/levels.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::group_detail {

PINTICK_INLINE Machine load_once_per_host(const Group& group,
                                          const std::function<Machine()>& load) {
  const auto host = group.split_by_host();
  Machine machine;
  group.agree([&] {
    if (host->rank() == 0) machine = load();
  });
  machine = host->broadcast(machine);
  if (!machine.host.empty())
    machine.allowed = launch_mask() & topology_detail::ids_of(machine.cpus);
  // Slurm may give each task a cgroup of its own.
  for (const CpuSet& mask : host->gather(machine.allowed)) machine.cpuset = machine.cpuset | mask;
  machine.cpuset = host->broadcast(machine.cpuset);
  return machine;
}

PINTICK_INLINE Plan plan_once_per_host(const Group& group, const CpuSet& mask, int thread_count,
                                       const HostPlanner& plan_host) {
  const auto host = group.split_by_host();
  const std::vector<CpuSet> masks = host->gather(mask);
  const std::vector<int> ranks = host->gather(group.rank());
  const std::vector<int> thread_counts = host->gather(thread_count);
  Plan plan;
  group.agree([&] {
    if (host->rank() != 0) return;
    if (CpuSet(thread_counts).size() > 1) {
      throw Error("the ranks of one host ask for different thread counts; give all the same");
    }
    plan = plan_host(masks);
    const std::string name = group.host_name();
    for (ThreadPlace& place : plan.placement) {
      place.rank = ranks[static_cast<std::size_t>(place.rank)];
      if (!place.host.empty()) place.host = name;
    }
  });
  plan = host->broadcast(plan);
  plan.rank = group.rank();
  return plan;
}

PINTICK_INLINE Plan plan_group(const Group& group, const Machine& machine,
                               const placement_detail::PolicyRef& policy, Threads threads) {
  const auto plan_host = [&](const std::vector<CpuSet>& masks) {
    return placement_detail::plan_host(machine, masks, policy, threads);
  };
  return plan_once_per_host(group, machine.allowed, threads.count, plan_host);
}

PINTICK_INLINE std::vector<Layout> gather_layouts(const Group& group, const Machine& machine) {
  const auto leaders = group.select(group.split_by_host()->rank() == 0);
  if (!leaders) return {};
  Layout local = machine.layout();
  local.hosts.clear();
  // Most hosts equal the first, and need not send a copy.
  const std::string packed = base_detail::pack(local);
  const std::string first = leaders->broadcast_bytes(packed, 0);
  const std::vector<std::string> layouts = leaders->gather_bytes(packed == first ? "" : packed);
  const std::vector<std::string> names = leaders->gather_bytes(group.host_name());

  std::vector<Layout> all;
  for (const auto& indices : topology_detail::group_equal(layouts)) {
    const std::string& layout = layouts[indices.front()];
    all.push_back(base_detail::unpack<Layout>((layout.empty() ? first : layout).data()));
    for (const std::size_t index : indices) all.back().hosts.push_back(names[index]);
  }
  return all;
}

}  // namespace pintick::group_detail
PINTICK_DETAIL_END_UNTIMED
