#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "pintick/catalogue/curves.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/records/description.hpp"
#include "pintick/records/series.hpp"
#include "pintick/rules/curves/bandwidth_dip.hpp"
#include "pintick/rules/curves/curve.hpp"
#include "pintick/rules/curves/disturbed_sweep.hpp"
#include "pintick/rules/curves/latency_jump.hpp"
#include "pintick/rules/curves/remedies.hpp"
#include "pintick/rules/curves/shape.hpp"
#include "pintick/rules/curves/size_inversion.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

// Keeps the few of one rule with the largest factors.
inline void append_largest_drops(Drops& all, const Drops& more) {
  Drops kept;
  for (const Drop& drop : more) {
    kept.push_back(drop);
    if (kept.size() <= max_findings_per_curve) continue;
    kept.erase(std::ranges::min_element(
        kept, [](const Drop& a, const Drop& b) { return a.factor < b.factor; }));
  }
  all.insert(all.end(), kept.begin(), kept.end());
}

// What follows a cliff is judged from its foot, so that no dip is said to recover from it.
inline Drops find_rate_drops(const Series& series, Curve rates, const LocalKnees& local) {
  using Kind = catalogue::BandwidthCliff;
  Drops cliffs;
  Drops dips;
  for (auto cliff = find_cliff(rates, Kind::fall_share);;) {
    const auto edge = rates.end() - static_cast<std::ptrdiff_t>(cliff ? cliff->sizes : 0);
    for (const Drop& dip : find_bandwidth_dips(series, Curve(rates.begin(), edge)))
      dips.push_back(dip);
    if (!cliff) break;
    rates.erase(rates.begin(), edge + static_cast<std::ptrdiff_t>(cliff->steps - 1));
    const auto next = cliffs.size() + 1 < max_findings_per_curve
                          ? find_cliff(rates, Kind::further_fall_share)
                          : std::nullopt;
    // The next cliff's loss is not reported twice.
    if (next) {
      cliff->floor = *std::min_element(
          rates.begin(), rates.end() - static_cast<std::ptrdiff_t>(next->sizes),
          [](const CurvePoint& a, const CurvePoint& b) { return a.value < b.value; });
    }
    cliffs.push_back(diagnose_bandwidth_cliff(series, *cliff, local));
    cliff = next;
  }
  append_largest_drops(cliffs, dips);
  return cliffs;
}

// In the order of preference: users know a drop best as a loss of bandwidth.
inline Drops find_drops(const SizeSweep& sweep, const LocalKnees& local) {
  Drops drops;
  if (sweep.rated) drops = find_rate_drops(*sweep.rated, sweep.rates, local);
  if (!sweep.timed) return drops;
  append_largest_drops(drops, find_size_inversions(*sweep.timed, sweep.times));
  append_largest_drops(drops, find_latency_jumps(*sweep.timed, sweep.times));
  // A ping-pong's times are its bandwidth. A table of no known tool may only be headed like one.
  const Description& description = sweep.timed->description;
  const bool is_operation_guessed =
      description.tool.empty() && !description.operation_guessed_from.empty();
  if (sweep.rated || description.operation != Operation::ping_pong || is_operation_guessed)
    return drops;
  if (const auto cliff =
          find_cliff(invert_time_and_rate(sweep.times), catalogue::BandwidthCliff::fall_share)) {
    drops.push_back(diagnose_bandwidth_cliff(*sweep.timed, *cliff, local));
  }
  return drops;
}

// The sweep without its spikes, and without the sizes at which one rank is far behind another.
inline SizeSweep remove_disturbed_sizes(const SizeSweep& sweep, const std::vector<Spike>& spikes) {
  std::vector<double> disturbed;
  for (const Spike& spike : spikes) {
    for (std::size_t i = spike.first; i <= spike.last; ++i) disturbed.push_back(sweep.times[i].x);
  }
  for (const Point& point : sweep.series().points) {
    const double min_seconds = point.metrics->min_seconds.value_or(0);
    if (point.x > 0 && min_seconds > 0 && !is_perftest(sweep.series()) &&
        point.metrics->max_seconds.value_or(0) >=
            catalogue::Disturbed::spread_factor * min_seconds) {
      disturbed.push_back(point.x);
    }
  }
  std::sort(disturbed.begin(), disturbed.end());
  const auto rest = [&](const Curve& curve) {
    Curve kept;
    for (const CurvePoint& point : curve) {
      if (!std::ranges::binary_search(disturbed, point.x)) kept.push_back(point);
    }
    return kept;
  };
  return {sweep.timed, sweep.rated, rest(sweep.times), rest(sweep.rates)};
}

// A disturbance passes, so it explains no deep loss that lasts over several sizes to the end.
inline Drops find_persistent_drops(const SizeSweep& sweep, const LocalKnees& local) {
  Drops persistent;
  for (const Drop& drop : find_drops(sweep, local)) {
    double best_before = 0;
    double best_after = 0;
    std::size_t sizes = 0;
    for (const CurvePoint& time : sweep.times) {
      double& best = time.x < drop.last ? best_before : best_after;
      best = std::max(best, time.x / time.value);
      sizes += time.x < drop.last ? 0 : 1;
    }
    const bool deep =
        drop.finding.id == catalogue::LatencyJump::id ||
        best_after <= (1 - catalogue::BandwidthCliff::single_point_fall_share) * best_before;
    if (deep && sizes >= catalogue::Disturbed::min_spike_count &&
        drop.finding.severity != Severity::note) {
      persistent.push_back(drop);
    }
  }
  return persistent;
}

// Adds the drops whose sizes no other accounts for, the most severe first.
inline Findings append_disjoint_drops(Findings found, const Drops& drops, Drops taken) {
  for (const Severity severity : {Severity::warning, Severity::note}) {
    for (const Drop& drop : drops) {
      bool is_new = drop.finding.severity == severity;
      for (const Drop& other : taken)
        is_new = is_new && (drop.last < other.first || drop.first > other.last);
      if (!is_new) continue;
      taken.push_back(drop);
      found.push_back(drop.finding);
    }
  }
  return found;
}

PINTICK_INLINE Findings diagnose_shape(SizeSweep sweep, const LocalKnees& local) {
  const Series& series = sweep.series();
  const std::vector<Spike> spikes = find_spikes(sweep.times, catalogue::Disturbed::spike_factor);
  const Findings erratic = diagnose_erratic_curve(series, sweep.times, spikes);
  const Findings spread =
      sweep.timed ? diagnose_wide_spread(series, sweep.times[0].series) : Findings{};
  for (const Findings& disturbed :
       {spread, erratic, diagnose_single_stall(series, sweep.times, spikes)}) {
    if (!disturbed.empty() && disturbed[0].severity != Severity::note)
      return append_disjoint_drops(
          disturbed, find_persistent_drops(remove_disturbed_sizes(sweep, spikes), local), {});
  }

  // A milder disturbance accounts only for its own sizes.
  const Findings found = !erratic.empty() ? erratic : remove_slow_start(sweep);
  Drops taken;
  for (std::size_t i = 0; i < spikes.size() && !erratic.empty(); ++i)
    taken.push_back({{}, sweep.times[spikes[i].first].x, sweep.times[spikes[i].last].x, 0});
  Drops drops = find_drops(sweep, local);
  if (found.empty() && !spread.empty())
    drops.insert(drops.begin(), {spread[0], *spread[0].at, *spread[0].at, 0});
  return append_disjoint_drops(found, drops, taken);
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
