#pragma once

#include <optional>
#include <vector>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/text.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/records/layout.hpp"
#include "pintick/records/thread_place.hpp"
#include "pintick/rules/placement/advice.hpp"
#include "pintick/rules/placement/affinity_groups.hpp"
#include "pintick/rules/placement/smt_shared.hpp"
#include "pintick/topology/levels.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE OptionalFinding diagnose_smt_shared(const topology_detail::HostView& host) {
  const topology_detail::Cpus used = topology_detail::only(host.cpus, host.used);
  if (used.empty()) return std::nullopt;
  // The core with CPU 0 is often left to the OS.
  const CpuSet reserved =
      topology_detail::count_cores(used) > 1
          ? topology_detail::widened(host.cpus, {0}, topology_detail::Level::core)
          : CpuSet{};
  CpuSet idle;
  for (const Cpu& cpu : find_idle_cores(host)) {
    if (cpu.kind <= used.back().kind && !reserved.contains(cpu.id)) idle.insert(cpu.core);
  }
  const auto used_cores = static_cast<double>(topology_detail::count_cores(used));
  if (static_cast<double>(idle.size()) < catalogue::SmtShared::idle_share * used_cores)
    return std::nullopt;

  // The same affinity groups as for CPUs, with each mask grown to its cores.
  std::vector<ThreadPlace> on_cores;
  for (const topology_detail::RankView& rank : host.ranks) {
    for (const ThreadPlace* thread : rank.working) {
      on_cores.push_back({0, 0, "",
                          topology_detail::domains_of(topology_detail::only(used, thread->cpus),
                                                      topology_detail::Level::core)});
    }
  }
  std::vector<const ThreadPlace*> threads;
  threads.reserve(on_cores.size());
  for (const ThreadPlace& thread : on_cores) threads.push_back(&thread);
  for (const AffinityGroup& group : find_affinity_groups(
           threads, topology_detail::domains_of(used, topology_detail::Level::core))) {
    CpuSet cpus;
    for (const Cpu& cpu : used) {
      if (group.cpus.contains(cpu.core)) cpus.insert(cpu.id);
    }
    // More threads than CPUs is another rule's finding.
    if (group.threads.size() <= group.cpus.size() || group.threads.size() > cpus.size()) continue;
    return catalogue::SmtShared::warning(text::count(group.threads.size(), "thread") + " share " +
                                             text::count(group.cpus.size(), "core") +
                                             " as SMT siblings (CPU " + cpus.str() + "), with " +
                                             text::count(idle.size(), "core") + " idle",
                                         "put " + format_mapping(host, plan_balanced_cpus(host)) +
                                             ": " + format_launch_advice(host));
  }
  return std::nullopt;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
