#pragma once

#include <algorithm>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/text.hpp"
#include "pintick/placement/kmp_setting.hpp"
#include "pintick/records/launchers.hpp"
#include "pintick/records/process.hpp"
#include "pintick/rules/placement/advice.hpp"
#include "pintick/rules/placement/host_queries.hpp"
#include "pintick/topology/levels.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

struct Capacity {
  std::size_t cpus;
  std::size_t cores;
};

// Slurm confines a step to what srun asked for, so the masks may hide the rest of the job.
inline Capacity get_capacity(const topology_detail::HostView& host) {
  using topology_detail::count_cores;
  const CpuSet own = host.job_mask.empty() ? host.cpuset : host.job_mask;
  const Process& process = *host.ranks.front().process;
  const std::string cpus_per_task = process.environment.get("SLURM_CPUS_PER_TASK");
  std::size_t allocated = host.job_cpus;
  if (allocated == 0 && process.launcher == "slurm" && placement_detail::is_count(cpus_per_task))
    allocated = std::stoul(cpus_per_task) * host.peers;
  if (host.layout) allocated = std::min(allocated, host.cpus.size());
  return {std::max(own.size(), allocated),
          std::max(count_cores(topology_detail::only(host.cpus, own)),
                   allocated * count_cores(host.cpus) / host.cpus.size())};
}

PINTICK_INLINE TeamSize fit_team_size(const topology_detail::HostView& host,
                                      std::size_t requested_threads) {
  const Capacity has = get_capacity(host);
  const std::size_t all = requested_threads * host.peers;
  const bool siblings = host.peers > has.cores || (all > has.cores && all <= has.cpus);
  return {std::min(requested_threads, (siblings ? has.cpus : has.cores) / host.peers), siblings};
}

PINTICK_INLINE bool is_placed_by_run(const topology_detail::HostView& host) {
  return host.ranks.front().process->environment.has("PINTICK_CPUS");
}

PINTICK_INLINE std::string format_run_advice(const topology_detail::HostView& host,
                                             const std::string& options) {
  if (is_placed_by_run(host)) {
    return "pintick placed these threads, so give it `" + options +
           "` in place of its other placement options";
  }
  const Process& process = *host.ranks.front().process;
  const std::string unbind = records_detail::find_launcher(process.launcher).advice.unbind;
  // It keeps each rank inside its mask.
  const bool bound = !unbind.empty() && !host.ranks.front().cpus.contains(host.cpuset);
  return "put `pintick run " + options + " --` before the program" +
         (bound ? ", and launch with " + unbind + " in place of any other binding" : "");
}

PINTICK_INLINE std::string format_pool_advice(const topology_detail::HostView& host,
                                              std::size_t threads) {
  int max_process_count = 1;
  for (const topology_detail::RankView& rank : host.ranks)
    max_process_count = std::max(max_process_count, rank.process->working_processes);
  if (max_process_count == 1 || threads == 0) return "";
  const std::size_t workers = std::min(static_cast<std::size_t>(max_process_count), threads);
  return "start at most " + text::count(workers, "worker") + (host.peers > 1 ? " a rank" : "") +
         ", with OMP_NUM_THREADS=" + std::to_string(threads / workers) + " in each";
}

PINTICK_INLINE std::string format_launch_advice(const topology_detail::HostView& host,
                                                std::size_t requested_threads) {
  const TeamSize team =
      fit_team_size(host, requested_threads > 0 ? requested_threads : get_max_team_size(host));
  if (team.threads == 0) {
    return "start at most " + text::count(get_capacity(host).cpus, "rank") +
           " on this host, with OMP_NUM_THREADS=1";
  }
  const Process& process = *host.ranks.front().process;
  const auto& words = records_detail::find_launcher(process.launcher).advice;
  const std::string count = std::to_string(team.threads);
  const std::string rivals = "any " + std::string(words.replaced_options) + " that you set now";
  const std::string line =
      "launch with `" +
      text::join(text::split(team.siblings ? words.cpu_line : words.core_line, '#'), count) +
      "` in place of " + rivals;
  const std::string pool = format_pool_advice(host, team.threads);
  const std::string inside = pool.empty() ? "" : "; inside the program, " + pool;
  if (!is_placed_by_run(host)) return line + inside;
  return format_run_advice(host, "--policy balanced --threads " + count) +
         "; if that leaves it too few CPUs, also " +
         (*words.unbind == '\0' ? "drop " + rivals : line) + inside;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
