#pragma once

#include <algorithm>
#include <cstddef>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/curves.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/rules/curves/disturbed_sweep.hpp"
#include "pintick/rules/curves/remedies.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

inline Finding make_disturbed_finding(const Series& series, const CurvePoint& point,
                                      bool is_warning, const std::string& observation) {
  return locate_finding(
      catalogue::Disturbed::warning_if(
          is_warning, format_curve_name(series) + observation,
          is_nccl(series) || is_perftest(series)
              ? "Repeat the run on idle nodes, and look for rising error counts on their ports."
              : "Repeat the run. If it stays, run pintick check the way this was launched, and"
                " pintick doctor on these hosts.",
          "Other work on the hosts or the network, ranks that share a core, or lost packets. The"
          " table cannot tell which."),
      point);
}

PINTICK_INLINE Findings diagnose_wide_spread(const Series& series, int index) {
  using Disturbed = catalogue::Disturbed;
  // Its extremes are single repetitions, of which one in thousands is always slow.
  if (is_perftest(series)) return {};
  const bool rootless = series.tags.root == records_detail::RootRank::none;
  const Point* worst = nullptr;
  const auto gap = [](const Point& p) {
    return p.metrics->max_seconds.value_or(0) - p.metrics->min_seconds.value_or(0);
  };
  std::size_t sizes = 0;
  std::size_t warm_sizes = 0;  // The first few also pay for setting up connections.
  double min_later_seconds = 0;
  for (std::size_t i = series.points.size(); i-- > 0;) {
    const Point& point = series.points[i];
    const double max_seconds = point.metrics->max_seconds.value_or(0);
    if (!(point.x > 0 && max_seconds > 0 && point.metrics->min_seconds.has_value())) continue;
    const bool is_outlier =
        rootless ||
        (min_later_seconds > 0 && max_seconds >= Disturbed::spread_factor * min_later_seconds);
    min_later_seconds =
        min_later_seconds > 0 ? std::min(min_later_seconds, max_seconds) : max_seconds;
    if (!is_outlier || gap(point) < Disturbed::spread_seconds ||
        max_seconds < Disturbed::spread_factor * point.metrics->min_seconds.value_or(0)) {
      continue;
    }
    ++sizes;
    if (point.x > catalogue::SizeInversion::warm_up_bytes) ++warm_sizes;
    if (!worst || gap(point) > gap(*worst)) worst = &point;
  }
  if (!worst) return {};
  const bool stalls = gap(*worst) >= Disturbed::stall_seconds &&
                      worst->metrics->max_seconds.value_or(0) >=
                          Disturbed::stall_factor * worst->metrics->min_seconds.value_or(0);
  return {make_disturbed_finding(
      series, {worst->x, 0, 0, 0, index}, warm_sizes > 1 || stalls,
      " has a maximum far above its minimum at " + text::count(sizes, "size") + ": " +
          text::seconds(worst->metrics->max_seconds.value_or(0)) + " against " +
          text::seconds(worst->metrics->min_seconds.value_or(0)) + " at " + text::bytes(worst->x) +
          '.')};
}

PINTICK_INLINE std::string format_spike(const Curve& times, const Spike& spike) {
  const CurvePoint& slow = times[spike.worst];
  return text::seconds(slow.value) + " at " + text::bytes(slow.x) + ", " +
         format_factor(spike.factor) + " the " + text::seconds(spike.reference.value) +
         " of the larger " + text::bytes(spike.reference.x);
}

PINTICK_INLINE Findings diagnose_erratic_curve(const Series& series, const Curve& times,
                                               const std::vector<Spike>& spikes) {
  using Disturbed = catalogue::Disturbed;
  if (spikes.size() < Disturbed::min_spike_count) return {};
  const Spike* worst = &spikes.front();
  for (const Spike& spike : spikes) {
    if (spike.factor > worst->factor) worst = &spike;
  }
  return {
      make_disturbed_finding(series, times[worst->worst], worst->factor >= Disturbed::spread_factor,
                             " is erratic: its time has " + text::count(spikes.size(), "spike") +
                                 ". The worst is " + format_spike(times, *worst) + '.')};
}

PINTICK_INLINE Findings diagnose_single_stall(const Series& series, const Curve& times,
                                              const std::vector<Spike>& spikes) {
  using Disturbed = catalogue::Disturbed;
  for (const Spike& spike : spikes) {
    const CurvePoint& slow = times[spike.worst];
    if (spike.factor >= Disturbed::stall_factor && slow.value >= Disturbed::stall_seconds &&
        is_single_outlier(times, spike.worst)) {
      return {make_disturbed_finding(series, slow, true,
                                     " stalls: it takes " + format_spike(times, spike) + '.')};
    }
  }
  return {};
}

PINTICK_INLINE Findings remove_slow_start(SizeSweep& sweep) {
  const std::vector<Spike> spikes =
      find_spikes(sweep.times, catalogue::SizeInversion::slower_factor);
  if (spikes.empty() || spikes[0].first > 0 ||
      sweep.times[0].x > catalogue::SizeInversion::warm_up_bytes)
    return {};
  const Spike& spike = spikes[0];
  const CurvePoint& last = sweep.times[spike.last];
  // Times that grow with the size belong to a protocol.
  if (last.value > catalogue::Disturbed::spike_factor * sweep.times[0].value) return {};
  // So do the steady times of more sizes than any warm-up lasts, unless they are far too long.
  const bool long_lived = last.x > catalogue::ScalingBreak::small_bytes;
  bool steady = spike.factor < catalogue::Disturbed::spread_factor;
  for (std::size_t i = 0; i <= spike.last; ++i) {
    steady = steady && sweep.times[spike.worst].value <
                           catalogue::Disturbed::spike_factor * sweep.times[i].value;
  }
  if (long_lived && steady) return {};
  Finding finding = make_disturbed_finding(
      sweep.series(), sweep.times[spike.worst],
      spike.last > 0 && sweep.times[spike.last / 2 + 1].value >=
                            catalogue::Disturbed::spread_factor * spike.reference.value,
      " starts slowly" + (spike.last > 0 ? ", up to " + text::bytes(last.x) : "") +
          ": a message takes " + format_spike(sweep.times, spike) + '.');
  finding.cause = "The first sizes paid for setting up connections, or met other work.";
  finding.advice = "Repeat with more warm-up iterations.";
  if (long_lived) {
    finding.cause = "Other work during the first sizes, or a slower path for small messages.";
    finding.advice = "Repeat the run. " + describe_switch_advice(sweep.series());
  } else if (spike.last > 0) {
    finding.cause += " If a second run is the same, small messages take a slower path.";
    finding.advice += " If it stays, run pintick check the way this was launched.";
  }
  const double end = last.x;
  for (Curve* curve : {&sweep.times, &sweep.rates}) {
    std::erase_if(*curve, [end](const CurvePoint& point) { return point.x <= end; });
  }
  return {finding};
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
