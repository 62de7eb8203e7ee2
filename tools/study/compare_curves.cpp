#include "study/compare_curves.hpp"

#include <algorithm>
#include <map>

#include "pintick/base/table.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/comparison.hpp"
#include "pintick/stats/summary.hpp"
#include "plot/plot.hpp"
#include "study/messages.hpp"
#include "support/format.hpp"

namespace pintick::tools::compare {
namespace {

Replication get_replication(const Runs& a, const Runs& b) {
  return std::min(a.count, b.count) >= catalogue::NoChange::min_launch_count
             ? Replication::repeated_launches
             : Replication::single_launches;
}

// The interval spans all that the two points' own intervals allow.
TimeRatio compute_ratio(const Point& over, const Point& under, Replication replication) {
  return {over.value / under.value, over.low / under.high, over.high / under.low, replication};
}

// `moved` holds the points that changed in one direction, of the `compared` that both sides have.
Finding make_change_finding(const Series& series, const std::vector<Change>& moved,
                            std::size_t compared, Replication replication,
                            const std::string& subject) {
  const bool slower = moved.front().verdict == Verdict::first_faster;
  const Change& worst =
      *std::max_element(moved.begin(), moved.end(), [&](const Change& x, const Change& y) {
        return slower ? x.slowdown < y.slowdown : x.slowdown > y.slowdown;
      });
  const auto where = [&](const Change& change) { return format_point_name(series, *change.after); };
  const double typical = compute_median_slowdown(moved);
  const bool single = replication == Replication::single_launches;
  const bool sure = TimeRatio{typical, typical, typical, replication}.exceeds_drift() ||
                    (single && worst.slowdown >= catalogue::Slower::single_point_factor);

  Finding finding = slower ? catalogue::Slower::warning_if(sure) : catalogue::Faster::note();
  finding.message = subject + " is " + format_change(typical);
  if (moved.size() > 1) {
    finding.message +=
        tools::format(" at {} of {}, from {} to {}. The change is largest", moved.size(),
                      text::count(compared, "point"), where(moved.front()), where(moved.back()));
  }
  if (series.x != "run") finding.message += " at " + where(worst);
  finding.message +=
      tools::format(": from {} to {}.", text::quantity(worst.before->value, series.unit),
                    text::quantity(worst.after->value, series.unit));
  if (single) {
    finding.cause = sure ? "A real change: single launches seldom differ this much."
                         : "A single launch cannot tell this from drift of the machine.";
  }
  finding.advice = !sure    ? repeat_advice
                   : slower ? "Look for what differs: hosts, binding, library or settings."
                            : "Keep the later run as the baseline.";
  finding.at = worst.after->x;
  return finding;
}

std::string format_change_table(const Series& series, const std::vector<Change>& changes) {
  text::Table table({series.x, "A", "B", "change", ""}, 0);
  for (const Change& change : changes) {
    table.add({format_point_name(series, *change.after),
               text::quantity(change.before->value, series.unit),
               text::quantity(change.after->value, series.unit), format_change(change.slowdown),
               change.is_significant() ? "*" : ""});
  }
  return table.str();
}

}  // namespace

std::vector<Change> list_changes(const Runs& a, const Runs& b) {
  std::map<PointKey, const Point*> earlier;
  for (const Point& point : a.series.points) earlier[make_point_key(a.series, point)] = &point;
  const Replication replication = get_replication(a, b);
  std::vector<Change> changes;
  for (const Point& after : b.series.points) {
    const auto found = earlier.find(make_point_key(b.series, after));
    if (found == earlier.end()) continue;
    const Point& before = *found->second;
    const TimeRatio ratio = b.series.unit == "s" ? compute_ratio(after, before, replication)
                                                 : compute_ratio(before, after, replication);
    changes.push_back({&before, &after, ratio.value, ratio.verdict()});
  }
  if (b.series.x != "bytes" || changes.size() < 4) return changes;
  std::vector<Change> judged = changes;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const bool joined = (i > 0 && changes[i - 1].verdict == changes[i].verdict) ||
                        (i + 1 < changes.size() && changes[i + 1].verdict == changes[i].verdict);
    const double size = std::max(changes[i].slowdown, 1 / changes[i].slowdown);
    if (!joined && size < catalogue::Slower::single_point_factor)
      judged[i].verdict = Verdict::unclear;
  }
  return judged;
}

double compute_median_slowdown(const std::vector<Change>& changes) {
  std::vector<double> slowdowns;
  slowdowns.reserve(changes.size());
  for (const Change& change : changes) slowdowns.push_back(change.slowdown);
  return median(slowdowns);
}

Findings diagnose_changes(const Runs& a, const Runs& b, const std::vector<Change>& changes,
                          const std::string& subject) {
  const Replication replication = get_replication(a, b);
  Findings found;
  for (const Verdict verdict : {Verdict::first_faster, Verdict::second_faster}) {
    std::vector<Change> moved;
    for (const Change& change : changes) {
      if (change.verdict == verdict) moved.push_back(change);
    }
    if (moved.empty()) continue;
    found.push_back(make_change_finding(b.series, moved, changes.size(), replication, subject));
  }
  if (!found.empty()) return found;

  const std::string seen = tools::format("{} is within the noise at {}: {} in the median.", subject,
                                         text::count(changes.size(), "point"),
                                         format_change(compute_median_slowdown(changes)));
  if (replication == Replication::repeated_launches) return {catalogue::NoChange::note(seen)};
  return {catalogue::CannotTell::note(
      tools::format(
          "{} A single launch cannot tell a change under {} from the spread between launches.",
          seen, format_min_change()),
      repeat_advice)};
}

std::string compare_curves(const Input& a, const Input& b, Report& out) {
  std::vector<Runs> runs_a = group_runs(a.report);
  std::vector<Runs> runs_b = group_runs(b.report);
  const int ranks_a = count_ranks(a.report);
  const int ranks_b = count_ranks(b.report);
  std::string tables;
  std::size_t compared = 0;
  for (const auto& [first, second] : match_runs(runs_a, runs_b)) {
    const auto changes = list_changes(*first, *second);
    if (changes.empty()) continue;
    ++compared;
    const std::string title = format_series_title(second->series);
    const std::string other = format_series_title(first->series);
    const std::string subject =
        title + " in B" + (other == title ? "" : ", against " + other + " in A,");
    Findings findings = diagnose_changes(*first, *second, changes, subject);
    if (ranks_a > 0 && ranks_b > 0 && ranks_a != ranks_b && changes.size() == 1) {
      findings[0].message +=
          tools::format(" From {} to {} ranks: {}.", ranks_a, ranks_b,
                        format_scaling(1 / changes[0].slowdown, 1.0 * ranks_b / ranks_a));
    }
    for (Finding& finding : findings) finding.series = static_cast<int>(out.series.size()) + 1;
    out.add(findings);
    tables += '\n' + text::wrap(title + " (* beyond the noise)", "  ") +
              format_change_table(second->series, changes);
    out.series.push_back(first->series);
    out.series.back().name = second->series.name;
    out.series.back().tags.file = "A";
    out.series.push_back(second->series);
    out.series.back().tags.file = "B";
  }
  if (compared > 0 && (runs_a.size() > compared || runs_b.size() > compared)) {
    out.findings.push_back(catalogue::NotCompared::note(
        tools::format("{} series of A and {} of B have no counterpart.", runs_a.size() - compared,
                      runs_b.size() - compared),
        "See them with pintick report."));
  }
  return tables;
}

}  // namespace pintick::tools::compare
