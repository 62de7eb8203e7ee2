#pragma once

#include <algorithm>
#include <string>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/regions.hpp"
#include "pintick/records/report.hpp"
#include "pintick/rules/profile/off_cpu.hpp"
#include "profiles/rules/evidence.hpp"

namespace pintick {
namespace rules_detail {

// Imbalance that the ranks' totals hide, because they take turns at being late.
inline Findings turns_waiting(const Report& report) {
  using catalogue::Imbalance;
  const auto is_imbalance = [](const Finding& finding) {
    return finding.id == Imbalance::id && finding.severity == Severity::warning;
  };
  if (!report.profile || report.profile->ranks.size() < 2 ||
      std::any_of(report.findings.begin(), report.findings.end(), is_imbalance)) {
    return {};
  }
  const Profile& profile = *report.profile;
  const auto ranks = static_cast<double>(profile.ranks.size());
  const CallSite* longest = nullptr;
  double waiting = 0;
  for (const CallSite& site : profile.call_sites) {
    if (site.waiting_seconds < Imbalance::long_wait_seconds * static_cast<double>(site.calls))
      continue;
    waiting += site.waiting_seconds / ranks;
    if (longest == nullptr || site.waiting_seconds > longest->waiting_seconds) longest = &site;
  }
  const double run = profile.run.seconds.max;
  const double in_totals = profile.run.computing.max - profile.run.computing.mean;
  const double hidden = waiting - in_totals - compute_max_delay_seconds(profile);
  if (longest == nullptr ||
      hidden < std::max(Imbalance::waiting_note_share * run, Imbalance::min_seconds)) {
    return {};
  }
  return with_lost_share(
      Imbalance::warning_if(
          hidden >= Imbalance::waiting_warning_share * run,
          text::format(
              "A rank waits for others for %s on average, %s of the run, most of all in %s "
              "from %s. Uneven totals explain only %s of that.",
              text::seconds(waiting).c_str(), text::percent(waiting / run).c_str(),
              longest->call.c_str(), text::quoted(longest->caller).c_str(),
              text::seconds(in_totals).c_str()),
          "Even out the work before that call in each step. `--trace` shows who is late when.",
          "Different ranks are late in different steps, or each works only when another is done."),
      waiting / run);
}

}  // namespace rules_detail
}  // namespace pintick
