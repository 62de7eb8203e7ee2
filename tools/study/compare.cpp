#include "study/compare.hpp"

#include <algorithm>

#include "pintick/base/error.hpp"
#include "pintick/base/table.hpp"
#include "pintick/catalogue/comparison.hpp"
#include "pintick/report/text.hpp"
#include "plot/terminal.hpp"
#include "study/compare_curves.hpp"
#include "study/compare_measurements.hpp"
#include "study/environment_diff.hpp"
#include "study/launch_pairs.hpp"
#include "study/launch_set.hpp"
#include "study/merge.hpp"
#include "support/format.hpp"

namespace pintick::tools {
namespace {

bool has_finding(const Report& report, const std::string& id) {
  return std::ranges::any_of(report.findings,
                             [&](const Finding& finding) { return finding.id == id; });
}

}  // namespace

Differences compare_results(Input a, Input b) {
  using compare::SideLaunches;
  const SideLaunches given[] = {SideLaunches(a), SideLaunches(b)};
  const SideLaunches* before = &given[0];
  const SideLaunches* after = &given[1];
  const bool profiles = !before->sets.empty() && !after->sets.empty();
  // Scaling is judged from fewer cores to more, whichever was given first.
  if (before->set_count() == 1 && after->set_count() == 1) {
    const LaunchSize& size = before->sets[0][0].size;
    const LaunchSize& other = after->sets[0][0].size;
    if (!size.has_same_layout(other) && size.cores > other.cores) {
      std::swap(a, b);
      std::swap(before, after);
    }
  }

  Report out;
  out.about.title = tools::format("A is {} and B is {}", a.name, b.name);
  list_launch(out, a);
  list_launch(out, b);
  const auto curves = [](const Input& input) {
    return Input{input.name, remove_profiles(input.report)};
  };
  std::string tables = profiles ? compare::compare_curves(curves(a), curves(b), out)
                                : compare::compare_curves(a, b, out);
  if (profiles) tables += compare::compare_launches(*before, *after, out);
  out.add(compare::diagnose_measurement_scaling(a.report, b.report));
  if (tables.empty()) {
    throw Error(
        tools::format("{} and {} have no curve, size or regions in common; give two runs of one "
                      "benchmark or two profiles",
                      a.name, b.name));
  }
  if (has_finding(out, catalogue::Slower::id) || has_finding(out, catalogue::StoppedScaling::id)) {
    out.add(compare::diagnose_new_hosts(b, a));
  } else if (has_finding(out, catalogue::Faster::id)) {
    out.add(compare::diagnose_new_hosts(a, b));
  }
  out.add(compare::diagnose_memory(a.report, b.report));
  out.add(compare::list_new_warnings(b, a));
  // A fault that has gone is good news, and must not trip --fail-on.
  for (Finding finding : compare::list_new_warnings(a, b)) {
    finding.severity = Severity::note;
    out.findings.push_back(finding);
  }
  return {std::move(out), tables};
}

std::string format_differences(const Differences& differences) {
  const Report& report = differences.report;
  Report findings;
  findings.findings = report.findings;
  return tools::format("{}{}{}\n{}", text::wrap(report.about.title, "  "), differences.tables,
                       render_terminal_plots(report), to_text(findings));
}

}  // namespace pintick::tools
