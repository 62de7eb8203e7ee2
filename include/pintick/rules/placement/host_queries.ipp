#pragma once

#include <algorithm>

#include "pintick/base/named.hpp"
#include "pintick/base/text.hpp"
#include "pintick/placement/divide.hpp"
#include "pintick/placement/kmp_setting.hpp"
#include "pintick/placement/policies.hpp"
#include "pintick/rules/placement/host_queries.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE std::string format_rank(const topology_detail::RankView& rank) {
  return "rank " + std::to_string(rank.id());
}

PINTICK_INLINE std::size_t get_max_team_size(const topology_detail::HostView& host) {
  std::size_t threads = 0;
  for (const topology_detail::RankView& rank : host.ranks)
    threads = std::max(threads, rank.working.size());
  return threads;
}

PINTICK_INLINE topology_detail::Cpus find_idle_cores(const topology_detail::HostView& host) {
  if (host.peers > host.ranks.size()) return {};
  return topology_detail::only(
      host.cpus,
      host.cpuset - topology_detail::widened(host.cpus, host.used, topology_detail::Level::core));
}

PINTICK_INLINE std::string format_core_count(const topology_detail::HostView& host,
                                             std::size_t count) {
  return text::count(count, host.layout ? "core" : "CPU");
}

PINTICK_INLINE std::string format_idle_cores(const topology_detail::HostView& host,
                                             const char* prefix) {
  const std::size_t idle = topology_detail::count_cores(find_idle_cores(host));
  return idle == 0 ? "" : prefix + format_core_count(host, idle) + " idle";
}

PINTICK_INLINE std::vector<CpuSet> plan_balanced_cpus(const topology_detail::HostView& host) {
  const std::size_t threads = get_max_team_size(host);
  const topology_detail::Cpus usable = topology_detail::only(host.cpus, host.cpuset);
  std::vector<CpuSet> better;
  for (const topology_detail::Cpus& share : placement_detail::Divider::divide(
           usable.empty() ? host.cpus : usable, host.ranks.size(), {threads})) {
    const auto team = static_cast<int>(host.ranks[better.size()].working.size());
    better.emplace_back(Balanced{}.place(placement_detail::kept_together(share, threads), team));
  }
  return better;
}

PINTICK_INLINE std::string format_mapping(const topology_detail::HostView& host,
                                          const std::vector<CpuSet>& cpus) {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < cpus.size(); ++i) {
    parts.push_back(format_rank(host.ranks[i]) + " on CPU " + cpus[i].str());
  }
  return topology_detail::some_of(parts, 7);
}

PINTICK_INLINE bool binds_first_thread(const Process& process) {
  const Tags& variables = process.environment;
  return !process.runtime.empty() && text::lower(variables.get("OMP_PROC_BIND")) != "false" &&
         (variables.has("OMP_PROC_BIND") || variables.has("OMP_PLACES") ||
          variables.has("GOMP_CPU_AFFINITY"));
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
