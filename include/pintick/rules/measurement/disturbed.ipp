#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/rules/measurement/affected_ranks.hpp"
#include "pintick/rules/measurement/disturbed.hpp"
#include "pintick/rules/placement/affinity_groups.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

inline double compute_waiting_share(const RankResult& rank) {
  const Evidence& evidence = rank.evidence;
  // A quota's stalls can count as waiting too, and have a rule of their own.
  const double waited = evidence.wait_seconds - evidence.throttled_seconds;
  const bool is_significant =
      waited >= std::max(catalogue::Disturbed::wait_seconds,
                         catalogue::Disturbed::lost_share * evidence.seconds);
  return is_significant ? waited / evidence.seconds : 0;
}

inline double compute_stolen_share(const RankResult& rank) {
  const Evidence& evidence = rank.evidence;
  const bool is_significant =
      evidence.steal_seconds >= std::max(catalogue::Disturbed::steal_seconds,
                                         catalogue::Disturbed::lost_share * evidence.seconds);
  return is_significant ? evidence.steal_seconds / evidence.seconds : 0;
}

inline double count_significant_migrations(const RankResult& rank) {
  const auto moves = static_cast<double>(rank.evidence.migrations);
  const bool is_significant =
      moves >= std::max(catalogue::Disturbed::min_migration_count,
                        catalogue::Disturbed::migrations_per_second * rank.evidence.seconds) &&
      rank.time.mean > (1 + catalogue::Disturbed::lost_share) * rank.time.median;
  return is_significant ? moves : 0;
}

// The measurement's own threads that outnumber their CPUs where the rank waited, or none.
inline AffinityGroup find_overloaded_group(const RankResult& rank,
                                           const std::vector<ThreadPlace>& placement) {
  std::vector<const ThreadPlace*> working;
  for (const ThreadPlace& place : placement) {
    if (place.host == rank.host && !place.idle) working.push_back(&place);
  }
  std::vector<AffinityGroup> affinity_groups = find_affinity_groups(working, {});
  AffinityGroup* smallest = nullptr;
  for (AffinityGroup& group : affinity_groups) {
    if (group.threads.size() > group.cpus.size() && group.cpus.contains(rank.evidence.wait_cpu) &&
        (smallest == nullptr || group.cpus.size() < smallest->cpus.size()))
      smallest = &group;
  }
  return smallest != nullptr ? std::move(*smallest) : AffinityGroup{};
}

inline std::string describe_overloaded_group(const AffinityGroup& group, double waited_share) {
  const std::size_t cpus = group.cpus.size();
  const std::size_t max_threads_per_cpu = (group.threads.size() + cpus - 1) / cpus;
  const double explained = 1 - 1 / static_cast<double>(max_threads_per_cpu);
  return text::format("%zu of the measurement's own threads are confined to %s %s, and take turns.",
                      group.threads.size(), cpus == 1 ? "CPU" : "CPUs", group.cpus.str().c_str()) +
         (waited_share > explained + catalogue::Disturbed::lost_share
              ? " That explains a wait of " + text::percent(explained) +
                    ", so other work may run there too."
              : "");
}

PINTICK_INLINE Findings diagnose_disturbance(const std::vector<RankResult>& ranks,
                                             const std::vector<ThreadPlace>& placement) {
  const auto effect = [](const RankResult& rank) {
    return " Its mean is " + text::seconds(rank.time.mean) + " and its median " +
           text::seconds(rank.time.median) + '.';
  };
  if (const AffectedRanks affected{ranks, compute_waiting_share}; affected.worst) {
    const Evidence& evidence = affected.worst->evidence;
    const std::string cpu = "CPU " + std::to_string(evidence.wait_cpu);
    const AffinityGroup group = find_overloaded_group(*affected.worst, placement);
    const bool own = !group.threads.empty();
    return {catalogue::Disturbed::warning(
        affected.who + " had a thread waiting for " + cpu + " during " +
            text::percent(evidence.wait_seconds / evidence.seconds) + " of " +
            text::seconds(evidence.seconds) + ", and was switched out " +
            text::count(evidence.involuntary_switches, "time") + '.' + effect(*affected.worst) +
            affected.others,
        own ? "Give each thread a CPU of its own, or use fewer threads, and measure again."
            : "Find it with 'pintick doctor' or top, or pin to other CPUs, and measure again.",
        own ? describe_overloaded_group(group, compute_waiting_share(*affected.worst))
            : "Another thread or process is running on " + cpu + '.',
        affected.hosts)};
  }
  if (const AffectedRanks affected{ranks, compute_stolen_share}; affected.worst) {
    return {catalogue::Disturbed::warning(
        affected.who + " lost " + text::percent(compute_stolen_share(*affected.worst)) +
            " of a CPU to the hypervisor." + effect(*affected.worst) + affected.others,
        "Measure again later, or on dedicated cores.", "Other virtual machines share these cores.",
        affected.hosts)};
  }
  if (const AffectedRanks affected{ranks, count_significant_migrations}; affected.worst) {
    return {
        catalogue::Disturbed::warning(affected.who + " moved between CPUs " +
                                          text::count(affected.worst->evidence.migrations, "time") +
                                          " in " + text::seconds(affected.worst->evidence.seconds) +
                                          '.' + effect(*affected.worst) + affected.others,
                                      "Pin the threads, and measure again.",
                                      "Each move leaves the caches behind.", affected.hosts)};
  }
  return {};
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
