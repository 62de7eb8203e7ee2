#pragma once

#include <time.h>

#include <algorithm>
#include <cstddef>
#include <string>

#include "pintick/audit/inspect.hpp"
#include "pintick/audit/inspect_others.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/named.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/launch/launcher.hpp"
#include "pintick/os/procfs/numa_pages.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/os/procfs/process_tree.hpp"
#include "pintick/os/procfs/threads.hpp"
#include "pintick/records/launchers.hpp"
#include "pintick/records/process.hpp"
#include "pintick/records/thread_place.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::audit_detail {

inline bool is_launcher(int pid) {
  return records_detail::is_launcher_program(
      os_detail::read_task_stat(os_detail::proc_directory(pid)).name);
}

inline double read_cpu_seconds(int pid) {
  const std::string directory = os_detail::proc_directory(pid) + "/task/";
  double seconds = 0;
  for (const int task : os_detail::list_numeric_entries(directory))
    seconds += os_detail::read_task_times(directory + std::to_string(task)).running;
  return seconds;
}

// The CPU time that each process uses in the next fifth of a second.
inline std::vector<double> sample_cpu_seconds(const CpuSet& pids) {
  std::vector<double> seconds;
  for (const int pid : pids) seconds.push_back(-read_cpu_seconds(pid));
  const timespec interval{0, 200000000};
  ::nanosleep(&interval, nullptr);
  auto used = seconds.begin();
  for (const int pid : pids) *used++ += read_cpu_seconds(pid);
  return seconds;
}

// A process that uses less than this while it is watched is asleep.
inline constexpr double max_idle_seconds = 0.005;

// `root` and its descendants, except launchers and what they started.
inline CpuSet list_rank_subtree(int root, const os_detail::ProcessTree& tree) {
  const CpuSet subtree = tree.list_subtree(root);
  CpuSet rank_subtree = subtree;
  for (const int pid : subtree) {
    if (rank_subtree.contains(pid) && is_launcher(pid))
      rank_subtree = rank_subtree - tree.list_subtree(pid);
  }
  return rank_subtree;
}

// Whether these processes do more than wait for a launcher. An MPI program that was started without
// one may start the launcher's daemon as its child.
inline bool is_application(const CpuSet& pids) {
  if (pids.empty()) return false;
  for (const int pid : pids) {
    if (os_detail::is_mapped(os_detail::read_maps(os_detail::proc_directory(pid)), "/libmpi"))
      return true;
  }
  const std::vector<double> seconds = sample_cpu_seconds(pids);
  return *std::ranges::max_element(seconds) >= max_idle_seconds;
}

// The ranks that launchers at or below `root` have started on this host, or else `root` itself.
inline CpuSet find_ranks(int root, const os_detail::ProcessTree& tree) {
  const auto launch_name = [](int pid) {
    const Tags variables = os_detail::read_environment(pid);
    const std::string launcher = os_detail::parse_launch(variables).launcher;
    return launcher == "slurm" ? launcher + variables.get("SLURM_STEP_ID") : launcher;
  };
  const std::string outer = launch_name(root);
  CpuSet candidates;
  CpuSet launchers;
  for (const int pid : tree.list_subtree(root)) {
    const std::string inner = launch_name(pid);
    if (is_launcher(pid)) {
      launchers.insert(pid);
    } else if (!inner.empty() && inner != outer) {
      candidates.insert(pid);
    }
  }
  CpuSet ranks = candidates;
  for (const int pid : candidates) {
    if (!ranks.contains(pid)) continue;
    const CpuSet subtree = tree.list_subtree(pid);
    // What stands between two launchers is no rank, and neither is what a rank has started.
    const CpuSet rank_subtree = list_rank_subtree(pid, tree);
    const bool rank = rank_subtree == subtree || (((subtree - rank_subtree) & candidates).empty() &&
                                                  is_application(rank_subtree));
    ranks = ranks - (rank ? subtree - CpuSet{pid} : CpuSet{pid});
  }
  if (!ranks.empty()) return ranks;
  if (launchers.empty() || is_application(list_rank_subtree(root, tree))) return {root};
  throw Error("process " + std::to_string(launchers.front()) + " is a launcher (" +
              text::printable(
                  os_detail::read_task_stat(os_detail::proc_directory(launchers.front())).name) +
              ") with no rank of yours on this host; run the check on a host where its ranks are, "
              "with their ids");
}

// Those of a rank's processes that work now. A pool's parent has used CPU time too, but earlier.
// If all sleep, they are the ones at the end of the chain of wrappers.
inline CpuSet working_processes(const CpuSet& subtree, const std::vector<double>& seconds,
                                const CpuSet& all) {
  const auto used = [&](int pid) {
    return seconds[static_cast<std::size_t>(std::ranges::lower_bound(all, pid) - all.begin())];
  };
  double max_seconds = 0;
  CpuSet parents;
  for (const int pid : subtree) {
    max_seconds = std::max(max_seconds, used(pid));
    parents.insert(os_detail::read_parent_pid(pid));
  }
  if (max_seconds < max_idle_seconds) return subtree - parents;
  CpuSet working;
  for (const int pid : subtree) {
    if (used(pid) >= os_detail::worker_share * max_seconds) working.insert(pid);
  }
  return working;
}

// The threads of all of a rank's processes count as its threads, the working ones first.
inline void add_rank(Report& report, const CpuSet& subtree, const CpuSet& working, int rank) {
  const int first = working.empty() ? subtree.front() : working.front();
  Process process = describe_process(first, os_detail::read_environment(first), thread_cpus(first));
  process.working_processes = static_cast<int>(working.size());
  std::vector<ThreadPlace> threads;
  std::vector<ThreadPlace> idle;
  for (const int pid : subtree) {
    if (working.contains(pid)) os_detail::count_process_pages(pid, process);
    for (ThreadPlace& thread : os_detail::threads_of(os_detail::proc_directory(pid), {})) {
      thread.idle = thread.idle || !working.contains(pid);
      (thread.idle ? idle : threads).push_back(thread);
    }
  }
  threads.insert(threads.end(), idle.begin(), idle.end());
  for (std::size_t i = 0; i < threads.size(); ++i) threads[i].thread = static_cast<int>(i);
  add_process(report, process, threads, rank, host_name());
}

PINTICK_INLINE Report inspect_others(const std::vector<int>& root_pids) {
  const os_detail::ProcessTree tree;
  CpuSet pids;
  for (const int pid : root_pids) {
    if (pid < 1 || thread_cpus(pid).empty()) {
      throw Error("there is no process " + std::to_string(pid) + " on this host; find it with ps");
    }
    pids = pids | find_ranks(pid, tree);
  }
  CpuSet all;
  for (const int pid : CpuSet(pids)) {
    const CpuSet subtree = list_rank_subtree(pid, tree);
    pids = pids - (subtree - CpuSet{pid});
    all = all | subtree | CpuSet{pid};
  }
  const std::vector<double> seconds =
      all == pids ? std::vector<double>(all.size()) : sample_cpu_seconds(all);
  CpuSet ranks;
  for (const int pid : pids) ranks.insert(launch(pid).rank);
  Report report;
  for (const int pid : pids) {
    const CpuSet subtree = (list_rank_subtree(pid, tree) & all) | CpuSet{pid};
    add_rank(
        report, subtree, working_processes(subtree, seconds, all),
        ranks.size() == pids.size() ? launch(pid).rank : static_cast<int>(report.processes.size()));
  }
  return report;
}

}  // namespace pintick::audit_detail
PINTICK_DETAIL_END_UNTIMED
