#pragma once

#include <algorithm>
#include <map>
#include <string>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/cluster.hpp"
#include "pintick/rules/cluster/slow_host.hpp"
#include "pintick/stats/norm.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE Findings diagnose_slow_hosts(const std::vector<KernelSurvey>& surveys) {
  std::map<std::string, std::vector<std::string>> shortfalls;
  for (const KernelSurvey& survey : surveys) {
    std::map<std::string, std::vector<const SlotRecord*>> groups;
    for (const SlotRecord& record : survey.slots)
      groups[record.slot + '\n' + record.kind].push_back(&record);
    const double noise = survey.noise();
    for (const auto& group : groups) {
      const auto& peers = group.second;
      using Slow = catalogue::SlowHost;
      // A large survey shows the scatter of the best passes, so those can be compared directly.
      const bool is_large_survey = peers.size() >= Slow::large_survey_hosts;
      std::vector<double> usual;
      for (const SlotRecord* peer : peers)
        usual.push_back(is_large_survey ? peer->best() : peer->usual());
      const stats_detail::Norm norm(usual);
      const double share = is_large_survey                    ? Slow::large_survey_share
                           : peers.size() >= Slow::many_hosts ? Slow::deficit_share
                                                              : Slow::few_hosts_share;
      const double floor = norm.floor(std::max(share, Slow::noise_factor * noise));
      for (const SlotRecord* peer : peers) {
        if (peer->best() >= floor) continue;
        shortfalls[peer->host].push_back(
            survey.kernel + " on " + peer->slot + " reaches " +
            text::quantity(peer->best(), survey.unit) + " in the best of " +
            std::to_string(peer->rates.size()) + " passes, " +
            text::percent(1 - peer->best() / norm.value) + " below the " +
            text::quantity(norm.value, survey.unit) + " of healthy hosts");
      }
    }
  }
  Findings findings;
  for (const auto& [host, seen] : shortfalls) {
    findings.push_back(catalogue::SlowHost::warning(
        host + " is slow: " + text::join(seen, "; ") + '.',
        "Leave it out, since every rank waits for the slowest, and tell the administrators.",
        "Slow arithmetic points at a power or temperature limit or a leftover process; "
        "slow memory alone at a missing or failing module.",
        {host}));
  }
  return findings;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
