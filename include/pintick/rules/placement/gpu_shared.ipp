#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/text.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/records/launchers.hpp"
#include "pintick/records/process.hpp"
#include "pintick/rules/placement/advice.hpp"
#include "pintick/rules/placement/gpu_shared.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

// What the ranks see, or what the batch system gave the job if that is more. The PCI bus would also
// show other jobs' GPUs.
inline std::size_t count_gpus(const topology_detail::HostView& host) {
  std::vector<std::string> seen;
  int given = 0;
  for (const topology_detail::RankView& rank : host.ranks) {
    given = std::max(given, rank.process->job_gpus);
    for (const Gpu& gpu : rank.process->gpus) seen.push_back(gpu.id());
    if (rank.first->gpu) seen.push_back(*rank.first->gpu);
  }
  return std::max(topology_detail::group_equal(seen).size(), static_cast<std::size_t>(given));
}

inline std::string format_gpu_advice(const topology_detail::HostView& host) {
  const std::string own =
      (is_placed_by_run(host) ? "add `--near gpu` to pintick's options"
                              : "put `pintick run --near gpu --` before the program") +
      std::string(
          ", with all of the job's GPUs visible, or choose the device by the rank on the host");
  const std::string line =
      records_detail::find_launcher(host.ranks.front().process->launcher).advice.gpu_line;
  return line.empty() || count_gpus(host) < host.peers ? own
                                                       : "launch with `" + line + "`, or " + own;
}

// Programs often pick their GPU by their rank in MPI's shared-memory group.
inline std::string describe_split_host(const topology_detail::HostView& host) {
  CpuSet groups;
  for (const topology_detail::RankView& rank : host.ranks)
    groups.insert(rank.process->memory_group);
  if (groups.size() < 2) return "";
  return "MPI puts the ranks of this host in " + std::to_string(groups.size()) +
         " shared-memory groups, so several of them take themselves for its first rank";
}

// Ranks that see the same several GPUs may or may not choose well.
inline OptionalFinding diagnose_unknown_gpu_choice(const topology_detail::HostView& host) {
  std::vector<std::string> defaults;
  for (const topology_detail::RankView& rank : host.ranks) {
    if (!rank.first->gpu && !rank.process->gpus.empty())
      defaults.push_back(rank.process->gpus.front().id());
  }
  for (const auto& group : topology_detail::group_equal(defaults)) {
    if (group.size() < 2) continue;
    const std::string cause = describe_split_host(host);
    return catalogue::GpuShared::warning_if(
        !cause.empty(),
        text::count(group.size(), "rank") + " see several GPUs with the same device 0 (" +
            defaults[group.front()] +
            "); only visibility is known, not use: unless the program chooses, they are "
            "all on one GPU, with " +
            std::to_string(count_gpus(host) - 1) + " idle",
        format_gpu_advice(host), cause);
  }
  return std::nullopt;
}

PINTICK_INLINE OptionalFinding diagnose_gpu_shared(const topology_detail::HostView& host) {
  std::vector<std::string> ids;
  bool use_known = true;
  for (const topology_detail::RankView& rank : host.ranks) {
    if (!rank.first->gpu) continue;
    ids.push_back(*rank.first->gpu);
    use_known = use_known && rank.process->gpu() && rank.process->gpu()->in_use;
  }
  const auto groups = topology_detail::group_equal(ids);
  const std::vector<std::size_t>* largest_group = nullptr;
  for (const auto& group : groups) {
    if (!largest_group || group.size() > largest_group->size()) largest_group = &group;
  }
  if (!largest_group || largest_group->size() < 2) return diagnose_unknown_gpu_choice(host);

  const std::size_t idle = count_gpus(host) - groups.size();
  const bool even = (largest_group->size() - 1) * groups.size() < ids.size();
  // Ranks spread evenly over all that the job has share them by design. A single GPU is taken for
  // all that it has only if something is known of the job's share or of the host's GPUs.
  const bool all_used = idle == 0 && (groups.size() > 1 || host.job_cpus > 0 ||
                                      host.ranks.front().process->job_gpus > 0 ||
                                      (host.layout && !host.layout->gpus.empty()));
  return catalogue::GpuShared::warning_if(
      !even || !all_used,
      text::count(largest_group->size(), "rank") + " on one GPU (" + ids[largest_group->front()] +
          "), " + std::to_string(idle) + " idle" +
          (use_known ? "" : "; only visibility is known, not use"),
      even && all_used ? "if that is not meant, start one rank for each GPU"
                       : format_gpu_advice(host),
      describe_split_host(host));
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
