#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/text.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/process.hpp"
#include "pintick/rules/placement/advice.hpp"
#include "pintick/rules/placement/oversubscribed.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

// "4 on rank 0; unset on rank 1-3".
inline std::string format_thread_settings(const topology_detail::HostView& host) {
  std::vector<std::string> values;
  for (const topology_detail::RankView& rank : host.ranks)
    values.push_back(rank.process->environment.get("OMP_NUM_THREADS", "unset"));
  std::vector<std::string> parts;
  for (const auto& group : topology_detail::group_equal(values)) {
    CpuSet ranks;
    for (const std::size_t index : group) ranks.insert(host.ranks[index].id());
    parts.push_back(values[group.front()] + " on rank " + ranks.str());
  }
  return topology_detail::some_of(parts);
}

PINTICK_INLINE OptionalFinding diagnose_oversubscription(const topology_detail::HostView& host) {
  if (host.cpuset.empty() || host.threads <= host.cpuset.size()) return std::nullopt;
  const double factor = static_cast<double>(host.threads) / static_cast<double>(host.cpuset.size());
  Finding finding = catalogue::Oversubscribed::warning(
      text::count(host.threads, "thread") + " of " + text::count(host.ranks.size(), "rank") +
          " run on " + text::count(host.cpuset.size(), "CPU") +
          text::format(", a factor of %.3g", factor),
      format_launch_advice(host));
  const Process& last = *host.ranks.back().process;
  if (last.pid == 0) return finding;
  const std::size_t max_thread_count = fit_team_size(host, get_max_team_size(host)).threads;
  const std::string pool = format_pool_advice(host, max_thread_count);
  if (!pool.empty()) {
    finding.cause = "a pool's worker processes have more threads between them than there are CPUs";
    // The launch must change too only if it hides some of the job's CPUs.
    if (max_thread_count * host.peers <= host.cpuset.size()) finding.advice = pool;
    return finding;
  }
  if (last.runtime.empty() && last.threaded_blas.empty() && max_thread_count > 0 &&
      host.threads > host.ranks.size()) {
    finding.advice += "; if the threads are not OpenMP's, start at most " +
                      text::count(max_thread_count, "worker") + " a rank";
  }
  finding.message += "; OMP_NUM_THREADS is " + format_thread_settings(host);
  if (!last.environment.has("OMP_NUM_THREADS") && host.threads > host.ranks.size()) {
    finding.cause =
        "the variable is not set or not forwarded, so each rank starts a thread for every CPU that "
        "it sees";
  }
  return finding;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
