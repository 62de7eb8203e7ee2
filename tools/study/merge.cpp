#include "study/merge.hpp"

#include <iterator>
#include <optional>
#include <utility>

#include "pintick/catalogue/reading.hpp"
#include "study/launch_set.hpp"
#include "study/scaling.hpp"
#include "study/study.hpp"

namespace pintick::tools {
namespace {

template <class T>
void append_moved(std::vector<T>& all, std::vector<T> more) {
  all.insert(all.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

bool marks_curve(const Finding& finding, const Report& report) {
  return finding.series && *finding.series >= 0 &&
         static_cast<std::size_t>(*finding.series) < report.series.size();
}

// Curves stand side by side. Placements and link matrices do not, so the first stays.
void append_input(Report& all, Input input) {
  list_launch(all, input);
  if (!all.launch) all.launch = input.report.launch;
  append_moved(all.launches, extract_profiles(input));
  Report more = remove_profiles(std::move(input.report));
  const int offset = static_cast<int>(all.series.size());
  for (Series& series : more.series) series.tags.file = input.name;
  for (Finding& finding : more.findings) {
    finding.series = marks_curve(finding, more) ? std::optional(finding.series.value_or(0) + offset)
                                                : std::nullopt;
    finding.message = input.name + ": " + finding.message;
  }
  append_moved(all.series, std::move(more.series));
  append_moved(all.measurements, std::move(more.measurements));
  append_moved(all.findings, std::move(more.findings));

  if (!all.links.empty() && !more.links.empty()) {
    all.findings.push_back(catalogue::NotShown::note(
        "The links of " + input.name + " are not shown, since an earlier file has some too.",
        "Report that file alone, or use pintick compare."));
  }
  if (all.links.empty() && !more.links.empty()) all.about.links_file = input.name;
  if (!all.tuning && more.tuning) all.about.tuning_file = input.name;
  if (all.placement.empty() && !more.placement.empty()) all.about.placement_file = input.name;
  if (all.links.empty()) all.links = std::move(more.links);
  if (!all.tuning) all.tuning = std::move(more.tuning);
  if (all.placement.empty()) {
    all.placement = std::move(more.placement);
    all.layouts = std::move(more.layouts);
    all.processes = std::move(more.processes);
  }
}

}  // namespace

Report remove_profiles(Report report) {
  if (!is_profile(report)) return report;
  std::vector<Series> kept;
  std::vector<std::optional<int>> new_indices;
  for (const Series& series : report.series) {
    const bool leaves = series.x == "region" || summarises_launches(series);
    new_indices.push_back(leaves ? std::nullopt : std::optional(static_cast<int>(kept.size())));
    if (!leaves) kept.push_back(series);
  }
  Findings others;
  for (Finding finding : report.findings) {
    // A finding that marks no series is the launch's own, unless the report is a joined one.
    const bool marked = marks_curve(finding, report);
    if (marked) finding.series = new_indices[static_cast<std::size_t>(finding.series.value_or(0))];
    if (marked ? finding.series.has_value() : !report.launches.empty()) others.push_back(finding);
  }
  report.series = std::move(kept);
  report.findings = std::move(others);
  report.regions.clear();
  report.profile.reset();
  report.launches.clear();
  return report;
}

Report merge(std::vector<Input> inputs) {
  Report all;
  // A text with several runs has launches, and no summary yet.
  const auto complete = [](const Report& report) {
    return report.launches.empty() || !report.series.empty();
  };
  if (inputs.size() == 1 && complete(inputs[0].report)) {
    all = std::move(inputs[0].report);
  } else {
    for (Input& input : inputs) append_input(all, std::move(input));
    summarise_launches(all);
  }
  add_scaling_verdicts(all);
  return all;
}

}  // namespace pintick::tools
