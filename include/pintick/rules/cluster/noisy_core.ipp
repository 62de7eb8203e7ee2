#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/catalogue/node.hpp"
#include "pintick/rules/cluster/noisy_core.hpp"
#include "pintick/stats/summary.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

// The CPUs that are noisy in the same way, on one host or on many.
struct NoisyGroup {
  CpuSet cpus;
  bool is_persistent;
  bool is_host_wide;  // The host's typical core is noisy itself.
  const CoreNoise* worst;
  std::optional<double> peers_share;  // On the worst one's host, if it has peers.
  std::vector<std::string> hosts;
};

inline void merge_noisy_group(std::vector<NoisyGroup>& groups, const NoisyGroup& found) {
  for (NoisyGroup& group : groups) {
    const bool alike =
        group.is_persistent == found.is_persistent && group.is_host_wide == found.is_host_wide;
    if (!alike || group.cpus != found.cpus) continue;
    group.hosts.push_back(found.hosts.front());
    if (found.worst->lost_share() > group.worst->lost_share()) {
      group.worst = found.worst;
      group.peers_share = found.peers_share;
    }
    return;
  }
  groups.push_back(found);
}

// The lower median, so that of two cores the quieter is the norm.
inline double compute_median_share(const std::vector<const CoreNoise*>& cores,
                                   double CoreNoise::* seconds) {
  std::vector<double> shares(cores.size());
  for (std::size_t i = 0; i < cores.size(); ++i) shares[i] = cores[i]->*seconds / cores[i]->seconds;
  return stats_detail::lower_median(shares);
}

inline void find_noisy_cores(const std::vector<const CoreNoise*>& cores,
                             std::vector<NoisyGroup>& groups) {
  constexpr double absolute_share = catalogue::NoisyCore::absolute_share;
  const double typical = compute_median_share(cores, &CoreNoise::lost_seconds);
  const double typical_wait = compute_median_share(cores, &CoreNoise::wait_seconds);
  const bool has_peers = cores.size() > 1;
  const auto limit = [&](const CoreNoise& core) {
    if (!has_peers) return absolute_share;
    // A noisy host's cores also differ more by chance, unless the kernel confirms a competitor.
    const bool confirmed = core.wait_seconds / core.seconds >= typical_wait + absolute_share;
    return std::max(typical + catalogue::NoisyCore::excess_share,
                    confirmed ? 0 : catalogue::NoisyCore::excess_factor * typical);
  };

  const auto collect = [&](bool is_persistent, bool is_host_wide, auto is_member) {
    NoisyGroup group{{}, is_persistent, is_host_wide, nullptr, {}, {cores.front()->host}};
    if (has_peers) group.peers_share = typical;
    for (const CoreNoise* core : cores) {
      if (!is_member(*core)) continue;
      group.cpus.insert(core->cpu);
      if (!group.worst || core->lost_share() > group.worst->lost_share()) group.worst = core;
    }
    if (group.worst) merge_noisy_group(groups, group);
  };
  collect(true, false, [&](const CoreNoise& core) { return core.steady_share >= limit(core); });
  collect(false, false, [&](const CoreNoise& core) {
    return core.steady_share < limit(core) && core.lost_share() >= limit(core) + absolute_share;
  });
  collect(true, true, [&](const CoreNoise& core) {
    return has_peers && typical >= absolute_share && core.steady_share >= absolute_share &&
           core.steady_share < limit(core);
  });
}

inline std::string format_noise_message(const NoisyGroup& group, std::size_t all_hosts) {
  const CoreNoise& core = *group.worst;
  std::string message = "CPU " + std::to_string(core.cpu) + " on " + core.host + " lost " +
                        text::percent(core.lost_share()) + " of " + text::seconds(core.seconds);
  if (!group.is_host_wide && group.peers_share) {
    message += ", against " + text::percent(*group.peers_share) + " on its peers";
  }
  message += ", mostly in gaps of " + text::seconds(core.main_seconds) + ", " +
             text::rounded(core.main_count / core.seconds) + " a second.";
  if (core.interrupts > 0) {
    message += text::format(" It took %.0f interrupts, %.0f of them from devices; most were ",
                            core.interrupts, core.device_interrupts) +
               text::quoted(core.main_interrupt) + '.';
  }
  if (group.cpus.size() > 1) message += " It is the worst of CPUs " + group.cpus.str() + '.';
  if (group.hosts.size() > 1) {
    message += " The same holds on " + std::to_string(group.hosts.size()) + " of " +
               text::count(all_hosts, "host") +
               (2 * group.hosts.size() > all_hosts ? ", so it is systematic." : ".");
  }
  return message;
}

inline Finding make_noise_finding(const NoisyGroup& group, std::size_t all_hosts) {
  const CoreNoise& core = *group.worst;
  const bool by_task = core.wait_seconds >= core.lost_seconds / 2;
  // What every core loses to a hypervisor is the nature of the host, and nothing that a user can
  // fix.
  const bool is_warning = group.is_persistent && (by_task || !group.is_host_wide);
  Finding finding = group.is_host_wide ? catalogue::Disturbed::warning_if(is_warning)
                                       : catalogue::NoisyCore::warning_if(is_warning);
  finding.message = format_noise_message(group, all_hosts);
  finding.hosts = group.hosts;
  finding.at = core.cpu;
  finding.cause =
      by_task ? "Another task runs there, or a CPU quota stops the job: the thread waited " +
                    text::seconds(core.wait_seconds) + " for its turn."
              : "Interrupts, firmware or a hypervisor take the time, not another task.";
  if (!group.is_persistent) {
    finding.advice =
        "It lost little in the other half of the time. Watch longer to see if it recurs.";
  } else if (group.is_host_wide || !group.peers_share) {
    finding.advice =
        "No quiet CPU was seen. Look for other work on the host with 'pintick doctor'.";
  } else {
    finding.advice =
        "Leave it out of the placement with " +
        (group.cpus == CpuSet{0} ? "--exclude-os-core" : "--os-cpus " + group.cpus.str()) +
        ", or move that work elsewhere.";
  }
  return finding;
}

}  // namespace pintick::rules_detail

namespace pintick {

PINTICK_INLINE Findings diagnose_noise(const std::vector<CoreNoise>& cores) {
  std::vector<const CoreNoise*> by_host;
  for (const CoreNoise& core : cores) by_host.push_back(&core);
  std::sort(by_host.begin(), by_host.end(),
            [](const CoreNoise* a, const CoreNoise* b) { return a->host < b->host; });
  std::vector<rules_detail::NoisyGroup> groups;
  std::size_t hosts = 0;
  for (auto first = by_host.begin(), last = first; first != by_host.end(); first = last, ++hosts) {
    while (last != by_host.end() && (*last)->host == (*first)->host) ++last;
    rules_detail::find_noisy_cores({first, last}, groups);
  }
  Findings findings;
  for (const rules_detail::NoisyGroup& group : groups)
    findings.push_back(make_noise_finding(group, hosts));
  return findings;
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
