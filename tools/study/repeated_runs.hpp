#pragma once

#include <map>
#include <string>
#include <vector>

#include "import/match_series.hpp"
#include "pintick/catalogue/comparison.hpp"
#include "pintick/records/time_ratio.hpp"
#include "plot/plot.hpp"
#include "study/compare_curves.hpp"
#include "support/format.hpp"

// Compares the runs of one thing in one file, which the readers number with the tag `run`.
namespace pintick::tools {

inline std::string make_run_key(const Series& series) {
  std::string key = series.name + '\n' + series.x;
  for (const auto& tag : series.tags) {
    // A guess from the figures differs just where the figures do.
    const bool guessed = series.description.path_guessed_from.starts_with("a latency");
    if (tag.name == "run" || tag.name == "guessed_from" || tag.name == "root" ||
        (guessed && tag.name == "path"))
      continue;
    key += tools::format("\n{}={}", tag.name, tag.value);
  }
  return key;
}

// Why two runs may not be of one thing after all. Empty if nothing suggests it.
inline std::string find_mismatch_reason(const Series& first, const Series& later) {
  const auto is_named = [](const Series& run) {
    return run.tags.run.find(' ') != std::string::npos;
  };
  const Description& what = later.description;
  if (is_named(first) || is_named(later)) return "The text above the two runs differs";
  if (first.description.path != what.path)
    return "By their latencies, only one of the runs stayed within a node";
  if (what.tool == "STREAM" && !later.tags.threads.has_value())
    return "The runs do not give their numbers of threads";
  const bool many_ranks = what.operation == Operation::collective ||
                          what.operation == Operation::personalised ||
                          later.name == "multi-latency";
  if (many_ranks && later.x != "ranks" && !later.tags.ranks.has_value())
    return "The runs do not give their numbers of ranks";
  return "";
}

// Each later run is held against the first. A warning needs a change at most sizes.
inline Findings diagnose_repeated_runs(const Report& report) {
  constexpr std::size_t max_findings_per_group = 3;
  struct RunGroup {
    const Series* first;
    std::size_t finding_count = 0;
  };
  std::map<std::string, RunGroup> groups;
  Findings found;
  for (std::size_t i = 0; i < report.series.size(); ++i) {
    const Series& series = report.series[i];
    if (series.tags.run.empty()) continue;
    RunGroup& group = groups.try_emplace(make_run_key(series), RunGroup{&series}).first->second;
    // A table of times and rates is compared once.
    if (group.first == &series || group.first->unit != series.unit ||
        group.finding_count >= max_findings_per_group)
      continue;
    const std::vector<compare::Runs> first =
        compare::group_runs(Report{{}, {}, {}, {}, {*group.first}});
    const std::vector<compare::Runs> later = compare::group_runs(Report{{}, {}, {}, {}, {series}});
    if (first.empty() || later.empty()) continue;
    const auto changes = compare::list_changes(first[0], later[0]);
    if (changes.empty()) continue;
    const double typical = compare::compute_median_slowdown(changes);
    const bool throughout =
        TimeRatio{typical, typical, typical, Replication::single_launches}.exceeds_drift();
    const std::string subject =
        tools::format("Run {} of {}, against run {},", series.tags.run,
                      format_series_title(later[0].series), group.first->tags.run);
    const std::string doubt = find_mismatch_reason(*group.first, series);
    for (Finding finding : compare::diagnose_changes(first[0], later[0], changes, subject)) {
      // Single sizes are left to the rules on shape.
      if (!throughout || series.tags.assumed == records_detail::Assumption::axis)
        finding.severity = Severity::note;
      if (!doubt.empty()) {
        finding.severity = Severity::note;
        finding.cause = doubt + ", so they may measure different things.";
        finding.advice = "If they should be alike, give pintick compare a file of each.";
      }
      finding.series = static_cast<int>(i);
      found.push_back(finding);
      ++group.finding_count;
    }
  }
  return found;
}

}  // namespace pintick::tools
