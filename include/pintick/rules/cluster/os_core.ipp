#pragma once

#include <algorithm>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/node.hpp"
#include "pintick/rules/cluster/os_core.hpp"
#include "pintick/stats/summary.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE void diagnose_os_core(const std::vector<OsCoreTrial>& trials, Findings& findings) {
  const auto format_rates = [](const OsCoreTrial& trial) {
    return "DGEMM on " + trial.host + " averages " + text::quantity(median(trial.with), "flop/s") +
           " with CPU " + trial.left_out.str() + " and " +
           text::quantity(median(trial.without), "flop/s") + " without.";
  };
  const auto format_placement_advice = [](const OsCoreTrial& trial) {
    return "Use CPUs " + trial.kept.str() + ": " +
           (trial.left_out.contains(0) ? "--exclude-os-core"
                                       : "--os-cpus " + trial.left_out.str()) +
           " to 'pintick run', or to 'pintick plan --emit' for your launcher's form. Asking for "
           "fewer "
           "threads is not enough, since they may still land on that core.";
  };

  bool explained = false;
  for (Finding& finding : findings) {
    if (finding.id != catalogue::NoisyCore::id || finding.severity == Severity::note) continue;
    const auto trial = std::ranges::find_if(trials, [&](const OsCoreTrial& each) {
      return each.host == finding.hosts.front() &&
             each.left_out.contains(static_cast<int>(finding.at.value_or(-1)));
    });
    if (trial == trials.end()) continue;
    explained = true;
    finding.message += ' ' + format_rates(*trial);
    finding.advice = format_placement_advice(*trial);
    if (median(trial->without) < median(trial->with)) {
      finding.advice +=
          " That buys steadier times; DGEMM, which balances its own load, is not faster for it.";
    }
  }
  if (explained) return;

  Finding found = catalogue::NoisyCore::warning(
      "", "", "The operating system's work on that core holds up the whole team.");
  for (const OsCoreTrial& trial : trials) {
    if (summarise(trial.without).min <=
        catalogue::NoisyCore::os_core_factor * summarise(trial.with).max)
      continue;
    if (found.hosts.empty()) {
      found.message = format_rates(trial);
      found.advice = format_placement_advice(trial);
      found.at = trial.left_out.front();
    }
    found.hosts.push_back(trial.host);
  }
  // By chance alone a few of many hosts win every pass.
  if (2 * found.hosts.size() <= trials.size()) return;
  if (trials.size() > 1) {
    found.message += text::format(" That holds on %zu of %zu hosts, so it is systematic.",
                                  found.hosts.size(), trials.size());
  }
  findings.push_back(found);
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
