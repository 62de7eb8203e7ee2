#include "study/compare_profiles.hpp"

#include <algorithm>
#include <cmath>

#include "pintick/base/table.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/comparison.hpp"
#include "pintick/catalogue/run.hpp"
#include "study/launch_ratio.hpp"
#include "study/messages.hpp"
#include "study/region_causes.hpp"
#include "support/format.hpp"

namespace pintick::tools::compare {
namespace {

// More regions than this would bury the one that matters most.
constexpr std::size_t max_regions_named = 3;
// An unchanged program fails a gate once in a hundred times at most.
constexpr double change_confidence = 0.98;
// A ratio to a time below either of these says only how short that time was.
constexpr double min_ratio_share = 1e-3;
constexpr double min_ratio_seconds = 1e-4;
// Time that only moved between regions is no warning: the run must have grown by this share of it.
constexpr double min_persistent_share = 0.5;

TimeRatio make_single_launch_ratio(double before, double after) {
  return {after / before, after / before, after / before, Replication::single_launches};
}

// Less than half of the ideal gain on a log scale: under 71% efficiency for a doubling.
bool scales_badly(double before, double after, double factor) {
  return before / after < std::sqrt(factor) &&
         make_single_launch_ratio(before / factor, after).verdict() == Verdict::first_faster;
}

bool is_long_enough(double seconds, double wall) {
  return seconds >= std::max(min_ratio_share * wall, min_ratio_seconds);
}

bool is_significant(const TimeRatio& ratio) {
  return ratio.verdict() == Verdict::first_faster || ratio.verdict() == Verdict::second_faster;
}

std::string format_interval(const TimeRatio& ratio) {
  if (ratio.replication != Replication::repeated_launches) return "";
  return tools::format(" ({} interval {} to {})", text::percent(change_confidence),
                       format_change(ratio.low), format_change(ratio.high));
}

void add_drift_caveat(Finding& finding, const TimeRatio& ratio) {
  if (ratio.exceeds_drift() || ratio.replication != Replication::single_launches) return;
  finding.cause = "A single launch cannot tell this from drift of the machine.";
  finding.advice = repeat_advice;
}

}  // namespace

ProfileComparison::ProfileComparison(const LaunchSet& a, const LaunchSet& b)
    : a_(a),
      b_(b),
      factor_(a.size.has_same_layout(b.size) ? 1 : b.size.cores / a.size.cores),
      wall_a_(compute_typical_seconds(a.seconds())),
      wall_b_(compute_typical_seconds(b.seconds())),
      pairs_(pair_regions(a, b)) {
  for (RegionPair& pair : pairs_) pair.excess = pair.b.own - pair.a.own / factor_;
}

bool ProfileComparison::has_repeats() const {
  return std::min(a_.launches.size(), b_.launches.size()) >= catalogue::NoChange::min_launch_count;
}

TimeRatio ProfileComparison::ratio(std::vector<double> before, std::vector<double> after) const {
  // A region that a launch lacks takes no time, which has no logarithm.
  const double least = std::max(min_ratio_share * std::min(wall_a_, wall_b_), 1e-12);
  for (std::vector<double>* side : {&before, &after}) {
    for (double& seconds : *side) seconds = std::max(seconds, least);
    std::sort(side->begin(), side->end());
  }
  const TimeRatio single =
      make_single_launch_ratio(compute_typical_seconds(before), compute_typical_seconds(after));
  if (!has_repeats()) return single;
  const TimeRatio over_launches = compute_launch_ratio(before, after, change_confidence);
  // Launches that scatter widely must not hide what any one pair of them would show.
  const double gap = std::max(after.front() / before.back(), before.front() / after.back());
  return !is_significant(over_launches) && gap > 1 &&
                 make_single_launch_ratio(1, gap).exceeds_drift()
             ? single
             : over_launches;
}

// NaN if it would mean nothing.
double ProfileComparison::speedup(const RegionPair& pair) const {
  return is_long_enough(pair.a.seconds, wall_a_) && is_long_enough(pair.b.seconds, wall_b_)
             ? pair.a.seconds / pair.b.seconds
             : NAN;
}

Series ProfileComparison::series() const {
  Series series{"time by region", "region", "s"};
  for (const RegionPair& pair : pairs_) {
    const auto range = std::minmax_element(pair.b.each.begin(), pair.b.each.end());
    Point point{static_cast<double>(series.points.size()), pair.b.seconds, *range.first,
                *range.second, pair.name};
    point.interval = pair.b.each.size() > 1 ? IntervalKind::range : IntervalKind::none;
    if (pair.b.each.size() > 1) point.samples = pair.b.each.size();
    for (const auto& [side, prefix] : {std::pair{&pair.b, ""}, {&pair.a, "before_"}}) {
      if (!side->region) continue;
      for (const auto& metric : side->region->metrics)
        point.metrics.set(prefix + metric.name, metric.value.mean);
    }
    point.metrics.edit().before_seconds = pair.a.seconds;
    point.metrics.edit().speedup = speedup(pair);
    if (is_scaling()) point.metrics.edit().efficiency_share = speedup(pair) / factor_;
    series.points.push_back(point);
  }
  return series;
}

std::string ProfileComparison::table() const {
  const bool alike = a_.size.has_same_layout(b_.size);
  text::Table table({"region", alike ? "A" : a_.size.name(), alike ? "B" : b_.size.name(),
                     "speed-up", is_scaling() ? "efficiency" : ""});
  const auto add = [&](const RegionPair& pair) {
    const auto time = [](const Side& side) {
      return side.present ? text::seconds(side.seconds) : "-";
    };
    const double gain = speedup(pair);
    table.add({pair.name, time(pair.a), time(pair.b), std::isnan(gain) ? "-" : format_speedup(gain),
               is_scaling() ? text::percent(gain / factor_) : ""});
  };
  for (const RegionPair& pair : pairs_) add(pair);
  add({"(whole run)", Row::outside, {nullptr, true, wall_a_}, {nullptr, true, wall_b_}});
  return '\n' + table.str();
}

Findings ProfileComparison::diagnose_scaling(const std::vector<RegionPair>& by_excess) const {
  using Rule = catalogue::StoppedScaling;
  Findings found;
  for (const RegionPair& pair : by_excess) {
    if (found.size() == max_regions_named || pair.excess < Rule::costly_share * wall_b_) break;
    if (!scales_badly(pair.a.own, pair.b.own, factor_)) continue;
    const bool is_warning =
        scales_badly(wall_a_, wall_b_, factor_) || pair.excess >= Rule::dominant_share * wall_b_;
    const double gain = speedup(pair);
    found.push_back(make_region_finding(
        Rule::warning_if(is_warning), pair, by_excess, collect_evidence(a_, b_, true),
        tools::format("{}, which costs {} of the larger run.",
                      std::isnan(gain) ? "" : " (" + format_scaling(gain, factor_) + ')',
                      text::percent(pair.excess / wall_b_))));
  }
  return found;
}

Findings ProfileComparison::diagnose_changes(const std::vector<RegionPair>& by_excess) const {
  using Rule = catalogue::Slower;
  const double wall = std::max(wall_a_, wall_b_);
  // With another layout the same work may have moved in or out of MPI, as it may in a new version.
  const bool time_may_move = has_repeats() || !a_.size.has_same_layout(b_.size);
  Findings found;
  for (std::size_t i = 0; i < by_excess.size(); ++i) {
    const RegionPair& pair = by_excess[i];
    const bool extreme =
        pair.excess > 0 ? i < max_regions_named : i + max_regions_named >= by_excess.size();
    if (!extreme || !(std::fabs(pair.excess) >= Rule::noticeable_share * wall)) continue;
    const TimeRatio change = ratio(pair.a.each_own, pair.b.each_own);
    if (!is_significant(change)) continue;
    const bool lasts = wall_b_ - wall_a_ >= min_persistent_share * pair.excess ||
                       (!time_may_move && pair.row == Row::region);
    const bool is_warning =
        change.exceeds_drift() && pair.excess >= Rule::costly_share * wall && lasts;
    const bool in_both = is_long_enough(pair.a.own, wall_a_) && is_long_enough(pair.b.own, wall_b_);
    found.push_back(make_region_finding(
        change.value > 1 ? Rule::warning_if(is_warning) : catalogue::Faster::note(), pair,
        by_excess, collect_evidence(a_, b_, false),
        in_both ? ": " + format_change(change.value) + '.' : "."));
    add_drift_caveat(found.back(), change);
  }
  return found;
}

Findings ProfileComparison::diagnose_regions() const {
  std::vector<RegionPair> by_excess = pairs_;
  std::stable_sort(by_excess.begin(), by_excess.end(),
                   [](const RegionPair& x, const RegionPair& y) { return x.excess > y.excess; });
  return is_scaling() ? diagnose_scaling(by_excess) : diagnose_changes(by_excess);
}

// The verdict on the whole run, unless the findings of its regions have said as much.
Findings ProfileComparison::diagnose_run_change(const Findings& of_regions) const {
  const TimeRatio change = ratio(a_.seconds(), b_.seconds());
  const std::string seen =
      "The whole run is " + format_change(change.value) + format_interval(change);
  if (is_significant(change)) {
    Finding finding =
        change.value > 1
            ? catalogue::Slower::warning_if(
                  change.exceeds_drift(), seen + '.',
                  "Look for what differs: code, hosts, binding, library or settings.")
            : catalogue::Faster::note(seen + '.', "Keep the later run as the baseline.");
    add_drift_caveat(finding, change);
    for (const Finding& other : of_regions) {
      if (other.id == finding.id && other.severity >= finding.severity) return {};
    }
    return {finding};
  }
  if (!has_repeats()) {
    if (!of_regions.empty()) return {};
    return {catalogue::CannotTell::note(
        "No region that matters changed by " + format_min_change() +
            " or more. A single launch cannot tell less from the spread between launches.",
        repeat_advice)};
  }
  if (change.high < TimeRatio::thresholds(Replication::single_launches).change)
    return {catalogue::NoChange::note("The whole run is within the noise of its launches.")};
  return {
      catalogue::CannotTell::note("The launches scatter so widely that the run could be up to " +
                                      format_change(change.high) + '.',
                                  "Launch each side more often, in turn, on a quiet machine.")};
}

Finding ProfileComparison::describe_whole_run() const {
  const TimeRatio change = ratio(a_.seconds(), b_.seconds());
  const auto side = [](double seconds, const LaunchSet& set) {
    const std::size_t count = set.launches.size();
    return text::seconds(seconds) + " on " + set.size.name() +
           (count > 1 ? tools::format(" ({} launches)", count) : "");
  };
  const std::string problems[] = {a_.get_median_launch().about.problem,
                                  b_.get_median_launch().about.problem};
  const bool differ = problems[0] != problems[1] && !problems[0].empty() && !problems[1].empty();
  return catalogue::WholeRun::note(tools::format(
      "The run went from {} to {}: {}{}", side(wall_a_, a_), side(wall_b_, b_),
      is_scaling()
          ? format_scaling(wall_a_ / wall_b_, factor_) + ", if both solved the same problem."
          : format_change(change.value) + format_interval(change) + '.',
      differ ? tools::format(" The problems differ: A has {}, and B {}.", problems[0], problems[1])
             : ""));
}

Findings ProfileComparison::findings() const {
  // A run that was cut off would pass for a quick one.
  const bool finished[] = {is_finished(a_.get_median_launch()),
                           is_finished(b_.get_median_launch())};
  if (!finished[0] || !finished[1]) {
    return {catalogue::IncompleteRun::warning(
        std::string(finished[0]   ? "B is"
                    : finished[1] ? "A is"
                                  : "Both are") +
            " only part of a run, so the times are shown and not judged.",
        "Compare finished runs, with the files of all their ranks.")};
  }
  Report found;
  found.findings = diagnose_regions();
  if (!(wall_a_ > 0 && wall_b_ > 0)) return found.findings;
  if (!is_scaling()) found.add(diagnose_run_change(found.findings));
  found.findings.push_back(describe_whole_run());
  return found.findings;
}

}  // namespace pintick::tools::compare
