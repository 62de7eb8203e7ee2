#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/rules/profile/off_cpu.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

// The time for which a quota stopped the rank, if that is enough to matter.
inline double throttled_seconds(const RankProfile& rank) {
  const double stopped = std::min(rank.metrics.throttled_seconds.value_or(0), rank.seconds);
  return stopped >= std::max(catalogue::Throttled::stopped_share * rank.seconds,
                             catalogue::Disturbed::run_wait_seconds)
             ? stopped
             : 0;
}

// The same for the time that its threads waited for a CPU. Most kernels count a quota's stops too.
inline double get_significant_queue_seconds(const RankProfile& rank) {
  const double queued = rank.metrics.run_queue_seconds.value_or(0);
  const double beyond_quota = queued - 2 * rank.metrics.throttled_seconds.value_or(0);
  const double demand_seconds = std::max(rank.seconds, queued + rank.cpu_seconds.value_or(0));
  return beyond_quota >= std::max(catalogue::Disturbed::lost_share * demand_seconds,
                                  catalogue::Disturbed::run_wait_seconds)
             ? queued * rank.seconds / demand_seconds
             : 0;
}

// The same for the time that a hypervisor took from each of its cores.
inline double stolen_seconds(const RankProfile& rank) {
  const double stolen = rank.metrics.stolen_seconds.value_or(0) / rank.metrics.cores.value_or(1);
  return stolen >= std::max(catalogue::Disturbed::lost_share * rank.seconds,
                            catalogue::Disturbed::run_wait_seconds)
             ? stolen
             : 0;
}

PINTICK_INLINE double compute_lost_cpu_seconds(const RankProfile& rank) {
  return std::max(rank.metrics.run_queue_seconds.value_or(0),
                  rank.metrics.throttled_seconds.value_or(0)) +
         rank.metrics.stolen_seconds.value_or(0);
}

PINTICK_INLINE double compute_max_delay_seconds(const Profile& profile) {
  double max_seconds = 0;
  for (const RankProfile& rank : profile.ranks)
    max_seconds =
        std::max(max_seconds, get_significant_queue_seconds(rank) + throttled_seconds(rank) +
                                  rank.metrics.stolen_seconds.value_or(0));
  return max_seconds;
}

// Names the rank for which `lost` is longest, and adds the hosts of all for which it is not 0.
inline std::string format_delay_message(const Profile& profile, double (*lost)(const RankProfile&),
                                        const char* reason, std::vector<std::string>& hosts) {
  const RankProfile* worst = nullptr;
  std::size_t count = 0;
  for (const RankProfile& rank : profile.ranks) {
    if (lost(rank) == 0) continue;
    ++count;
    if (hosts.empty() || hosts.back() != rank.host) hosts.push_back(rank.host);
    if (worst == nullptr || lost(rank) > lost(*worst)) worst = &rank;
  }
  if (worst == nullptr) return {};
  return text::format("Rank %d on %s was off its CPUs for %s of %s, %s.", worst->rank,
                      worst->host.c_str(), text::seconds(lost(*worst)).c_str(),
                      text::seconds(worst->seconds).c_str(), reason) +
         (count > 1 ? " The same holds for " + text::count(count - 1, "other rank") + '.' : "");
}

PINTICK_INLINE Findings diagnose_off_cpu(const Profile& profile) {
  Findings findings;
  const auto set_lost_share = [&](double (*get_lost_seconds)(const RankProfile&)) {
    double seconds = 0;
    for (const RankProfile& rank : profile.ranks)
      seconds = std::max(seconds, get_lost_seconds(rank));
    findings.back().lost_share = seconds / std::max(seconds, profile.run.seconds.max);
  };
  std::vector<std::string> hosts;
  std::string message =
      format_delay_message(profile, get_significant_queue_seconds, "ready to run", hosts);
  if (!message.empty()) {
    findings.push_back(catalogue::Disturbed::warning(
        message,
        "Look for other jobs with `pintick doctor`, and at the placement with `pintick check`.",
        "Another job uses these CPUs, or the program has more busy threads than CPUs.", hosts));
    set_lost_share(get_significant_queue_seconds);
  }
  hosts.clear();
  message = format_delay_message(profile, stolen_seconds, "while the hypervisor ran others", hosts);
  if (!message.empty()) {
    findings.push_back(catalogue::Disturbed::note(
        message, "Measure again, or on a machine that is not shared.", "", hosts));
    set_lost_share(stolen_seconds);
  }
  hosts.clear();
  message = format_delay_message(profile, throttled_seconds, "stopped by a CPU quota", hosts);
  if (!message.empty()) {
    findings.push_back(catalogue::Throttled::warning(
        message, "Raise the quota, or use fewer ranks or threads.", "", hosts));
    set_lost_share(throttled_seconds);
  }
  return findings;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
