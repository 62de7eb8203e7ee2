#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/text.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/rules/placement/advice.hpp"
#include "pintick/rules/placement/cpu_quota.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE OptionalFinding diagnose_cpu_quota(const topology_detail::HostView& host) {
  for (const topology_detail::RankView& rank : host.ranks) {
    if (!rank.process->cpu_quota) continue;
    const double quota = *rank.process->cpu_quota;
    std::size_t ranks = 0;
    std::size_t threads = 0;
    CpuSet cpus;
    for (const topology_detail::RankView& other : host.ranks) {
      if (other.process->quota_group != rank.process->quota_group) continue;
      ++ranks;
      threads += other.working.size();
      cpus = cpus | other.cpus;
    }
    const std::size_t demand = std::min(threads, cpus.size());
    if (1 - quota / static_cast<double>(demand) < catalogue::Throttled::stopped_share) continue;
    const std::size_t each = static_cast<std::size_t>(quota) / ranks;
    std::string fewer = format_pool_advice(host, each);
    if (fewer.empty()) fewer = "set `OMP_NUM_THREADS=" + std::to_string(each) + '`';
    return catalogue::Throttled::warning(
        text::format("a CPU quota allows the time of %.3g CPUs to ", quota) +
            text::count(threads, "thread") + " on " + text::count(cpus.size(), "CPU"),
        "raise the quota to " + text::count(demand, "CPU") + (each > 0 ? ", or " + fewer : ""),
        "a control group, such as a container's, stops them all for the rest of each period");
  }
  return std::nullopt;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
