#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/named.hpp"
#include "pintick/base/text.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/thread_place.hpp"
#include "pintick/rules/placement/advice.hpp"
#include "pintick/rules/placement/affinity_groups.hpp"
#include "pintick/rules/placement/threads_stacked.hpp"
#include "pintick/topology/levels.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

inline Finding make_stacked_finding(const topology_detail::HostView& host,
                                    const topology_detail::RankView& rank,
                                    const AffinityGroup& group) {
  Finding finding = catalogue::ThreadsStacked::warning(
      text::count(group.threads.size(), "thread") + " of " + format_rank(rank) + " share " +
          format_core_count(
              host, topology_detail::count_cores(topology_detail::only(host.cpus, group.cpus))) +
          " (CPU " + group.cpus.str() + ')' + format_idle_cores(host, ", "),
      format_launch_advice(host), "the rank was bound to fewer CPUs than it has threads");
  const Tags& variables = rank.process->environment;
  const std::string bind = text::lower(variables.get("OMP_PROC_BIND"));
  const bool on_first = bind.starts_with("master") || bind.starts_with("primary");
  const bool listed = variables.get("OMP_PLACES").find_first_of("{(") != std::string::npos ||
                      variables.has("GOMP_CPU_AFFINITY") ||
                      variables.get("KMP_AFFINITY").find("proclist") != std::string::npos;
  const CpuSet& given = rank.process->started_on;
  const bool enough = given.size() >= rank.working.size();
  if (is_placed_by_run(host) && binds_first_thread(*rank.process) &&
      (enough || !rank.cpus.contains(given))) {
    finding.cause =
        group.cpus == rank.working.front()->cpus
            ? "OpenMP binds the first thread, and threads and processes outside its team inherit "
              "that mask"
            : "child processes inherit OMP_PLACES, so all their teams take the same CPUs";
    finding.advice =
        "give pintick run `--bind rank` in place of any other --bind, and set no OpenMP binding "
        "variable after it" +
        (enough ? "" : "; " + finding.advice);
  } else if (is_placed_by_run(host)) {
    finding.cause = "it has more threads than it was placed for";
  } else if (on_first || listed) {
    finding.cause = "the OpenMP binding variables, or the launcher, leave the team too few places";
    finding.advice =
        "set OMP_PLACES=cores OMP_PROC_BIND=close and no other affinity variable, and " +
        finding.advice;
  } else if (binds_first_thread(*rank.process) && group.cpus == rank.working.front()->cpus &&
             rank.process->launch_mask != group.cpus) {
    finding.cause =
        "OpenMP binds the first thread, and threads and processes outside its team inherit that "
        "mask; or the rank was bound to too few CPUs";
    finding.advice = "unset OMP_PROC_BIND and OMP_PLACES, and " + finding.advice;
  } else if (rank.process->launch_mask.size() >= rank.working.size()) {
    finding.cause =
        "the rank has enough CPUs, so its threads were pinned together after it started";
    finding.advice = "pin each thread to a CPU of its own, or " + finding.advice;
  }
  return finding;
}

// The kernel never moves a thread from or to an isolated CPU, whatever its mask allows.
inline OptionalFinding diagnose_isolated_cpus(const topology_detail::HostView& host) {
  const CpuSet& isolated = host.ranks.front().process->isolated;
  if ((isolated & host.used).empty() || host.threads > host.used.size()) return std::nullopt;
  std::vector<ThreadPlace> confined;
  for (const topology_detail::RankView& rank : host.ranks) {
    for (const ThreadPlace* thread : rank.working) {
      confined.push_back(*thread);
      if (!thread->last_cpu || !thread->cpus.contains(*thread->last_cpu)) continue;
      confined.back().cpus = isolated.contains(*thread->last_cpu) ? CpuSet{*thread->last_cpu}
                                                                  : thread->cpus - isolated;
    }
  }
  std::vector<const ThreadPlace*> threads;
  for (const ThreadPlace& thread : confined) threads.push_back(&thread);
  for (const AffinityGroup& group : find_affinity_groups(threads, {})) {
    if (group.threads.size() <= group.cpus.size()) continue;
    return catalogue::ThreadsStacked::warning(
        text::count(group.threads.size(), "thread") + " run on CPU " + group.cpus.str() +
            ", though their masks allow CPU " + host.used.str(),
        format_run_advice(host, "--bind all --threads " + std::to_string(get_max_team_size(host))) +
            ", so that each thread is bound to one CPU",
        "isolcpus keeps the kernel from moving threads to or from CPU " +
            (isolated & host.used).str());
  }
  return std::nullopt;
}

PINTICK_INLINE OptionalFinding diagnose_threads_stacked(const topology_detail::HostView& host) {
  const std::size_t cpus = std::max<std::size_t>(host.cpuset.size(), 1);
  for (const topology_detail::RankView& rank : host.ranks) {
    const std::size_t forced = (rank.working.size() + cpus - 1) / cpus;
    for (const AffinityGroup& group : find_affinity_groups(rank.working, rank.cpus)) {
      if (group.threads.size() > forced * group.cpus.size())
        return make_stacked_finding(host, rank, group);
    }
  }
  for (const AffinityGroup& group : find_affinity_groups(host)) {
    if (group.threads.size() > group.cpus.size()) return std::nullopt;  // Another rule's finding.
  }
  return diagnose_isolated_cpus(host);
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
