#pragma once

#include <algorithm>
#include <map>
#include <set>

#include "pintick/base/text.hpp"
#include "pintick/catalogue/cluster.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/catalogue/node.hpp"
#include "pintick/catalogue/run.hpp"
#include "pintick/rules/cluster/verdict.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE std::vector<std::string> select_hosts_to_exclude(const Findings& findings) {
  std::set<std::string> hosts;
  for (const Finding& finding : findings) {
    const bool of_a_host =
        finding.id == catalogue::SlowHost::id || finding.id == catalogue::SlowLink::id ||
        finding.id == catalogue::ForeignLoad::id || finding.id == catalogue::Swapping::id ||
        finding.id == catalogue::ValidationFailed::id;
    if (!of_a_host || finding.severity == Severity::note || finding.hosts.empty()) continue;
    if (finding.id != catalogue::SlowLink::id) {
      hosts.insert(finding.hosts.begin(), finding.hosts.end());
    } else if (hosts.count(finding.hosts.back()) == 0) {
      hosts.insert(finding.hosts.front());
    }
  }
  return {hosts.begin(), hosts.end()};
}

PINTICK_INLINE void attribute_noise_to_load(Findings& findings) {
  std::set<std::string> loaded;
  for (const Finding& finding : findings) {
    if (finding.id == catalogue::ForeignLoad::id)
      loaded.insert(finding.hosts.begin(), finding.hosts.end());
  }
  const auto is_loaded = [&](const std::string& host) { return loaded.contains(host); };
  for (Finding& finding : findings) {
    if ((finding.id != catalogue::NoisyCore::id && finding.id != catalogue::Disturbed::id) ||
        finding.hosts.empty())
      continue;
    if (!std::ranges::all_of(finding.hosts, is_loaded)) continue;
    finding.severity = Severity::note;
    finding.cause = "The foreign load named for this host.";
  }
}

PINTICK_INLINE Finding make_interrupted_finding(const std::vector<std::string>& steps) {
  std::vector<std::string> names;
  for (const std::string& step : steps) {
    if (std::ranges::find(names, step) == names.end()) names.push_back(step);
  }
  return catalogue::IncompleteRun::warning(
      "The survey was interrupted. These steps did not finish, so their faults may have gone "
      "unseen: " +
          text::join(names, ", ") + '.',
      "Run it again to the end, with a smaller --seconds if time is short.");
}

PINTICK_INLINE bool is_healthy(const Findings& findings) {
  return std::ranges::all_of(
      findings, [](const Finding& finding) { return finding.severity == Severity::note; });
}

PINTICK_INLINE std::string format_survey_verdict(const Findings& findings, std::size_t hosts,
                                                 std::size_t ranks) {
  std::map<std::string, std::vector<std::string>> faults;
  bool partial = false;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::note) continue;
    if (finding.id == catalogue::IncompleteRun::id) {
      partial = true;
      continue;
    }
    auto& named = faults[finding.id];
    for (const std::string& host : finding.hosts) {
      if (std::ranges::find(named, host) == named.end()) named.push_back(host);
    }
  }
  const std::string job = text::count(ranks, "rank") + " on " + text::count(hosts, "host");
  if (faults.empty() && partial)
    return "Unknown: the survey of " + job + " was interrupted, and is partial.";
  if (faults.empty()) return "Healthy: no fault found in " + job + '.';
  std::vector<std::string> parts;
  for (const auto& [id, named] : faults) {
    const std::string where =
        named.size() > 4 ? text::count(named.size(), "host") : text::join(named, ", ");
    parts.push_back(named.empty() || hosts == 1 ? id : id + " (" + where + ')');
  }
  return "Not healthy: " + text::join(parts, ", ") + ", in " + job + '.' +
         (partial ? " The survey was interrupted, and is partial." : "");
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
