#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "pintick/catalogue/curves.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/rules/curves/size_sweep.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE Curve invert_time_and_rate(Curve curve) {
  for (CurvePoint& p : curve) p = {p.x, p.x / p.value, p.x / p.high, p.x / p.low, p.series};
  return curve;
}

// Whether two series are columns of one table: they say so, or the rates follow from the times.
inline bool is_same_run(const Series& a, const Series& b, const Curve& of_a, const Curve& of_b) {
  if (a.unit == b.unit) return false;
  const Tags other_tags = b.tags;
  for (const auto& tag : a.tags) {
    if (other_tags.get(tag.name, tag.value) != tag.value) return false;
  }
  if (records_detail::get_benchmark_name(a) == records_detail::get_benchmark_name(b)) return true;
  constexpr double rounding = 0.1;
  std::size_t agree = 0;
  const std::size_t count = std::min(of_a.size(), of_b.size());
  for (std::size_t back = 1; back <= count; ++back) {
    const CurvePoint& p = of_a[of_a.size() - back];
    const CurvePoint& q = of_b[of_b.size() - back];
    if (p.x == q.x && std::fabs(p.value * q.value / p.x - 1) < rounding) ++agree;
  }
  return 4 * agree > 3 * count;
}

PINTICK_INLINE std::vector<SizeSweep> find_size_sweeps(const std::vector<Series>& all,
                                                       const std::vector<Curve>& curves) {
  const auto is_sweep = [&](std::size_t i) {
    return i < all.size() && all[i].x == "bytes" && (all[i].unit == "s" || all[i].unit == "B/s") &&
           !curves[i].empty() && may_be_communication(all[i]);
  };
  std::vector<SizeSweep> sweeps;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!is_sweep(i)) continue;
    SizeSweep sweep;
    const auto take = [&](std::size_t at) {
      (all[at].unit == "s" ? sweep.timed : sweep.rated) = &all[at];
      (all[at].unit == "s" ? sweep.times : sweep.rates) = curves[at];
    };
    take(i);
    if (is_sweep(i + 1) && is_same_run(all[i], all[i + 1], curves[i], curves[i + 1])) take(++i);
    if (!sweep.timed) sweep.times = invert_time_and_rate(sweep.rates);
    sweeps.push_back(std::move(sweep));
  }
  return sweeps;
}

// For each time, the quickest of the larger sizes. No size need take longer than that.
inline Curve compute_suffix_minima(const Curve& times) {
  Curve minima = times;
  for (std::size_t i = times.size(); i-- > 1;) {
    const bool later = i + 1 < times.size() && minima[i].value < times[i].value;
    minima[i - 1] = later ? minima[i] : times[i];
  }
  return minima;
}

PINTICK_INLINE std::vector<Spike> find_spikes(const Curve& times, double factor) {
  const Curve minima = compute_suffix_minima(times);
  std::vector<Spike> spikes;
  for (std::size_t i = 0; i + 1 < times.size(); ++i) {
    if (!exceeds(times[i], minima[i], factor) ||
        times[i].value - minima[i].value <= catalogue::SizeInversion::gap_seconds) {
      continue;
    }
    const Spike here{i, i, i, minima[i], times[i].value / minima[i].value};
    if (spikes.empty() || spikes.back().last + 1 < i) spikes.push_back(here);
    Spike& spike = spikes.back();
    if (here.factor > spike.factor) spike = {spike.first, i, i, here.reference, here.factor};
    spike.last = i;
  }
  return spikes;
}

PINTICK_INLINE bool is_single_outlier(const Curve& times, std::size_t i) {
  if (i == 0 || i + 1 >= times.size() || times[i].low < times[i].high) return false;
  constexpr double uneven = catalogue::Disturbed::spike_factor;
  const CurvePoint& before = times[i - 1];
  const CurvePoint& after = times[i + 1];
  const double rate_kept = (after.x / after.value) / (before.x / before.value);
  const bool next_is_slow = i + 2 < times.size() && after.value >= uneven * times[i + 2].value;
  return rate_kept > 1 - catalogue::BandwidthDip::fall_share && !next_is_slow &&
         before.value < uneven * after.value &&
         times[i].value > catalogue::SizeInversion::ramp_factor * before.value;
}

PINTICK_INLINE void downgrade_single_outlier(Finding& finding) {
  finding.severity = Severity::note;
  finding.cause =
      "Only this size is slow, and it was measured once, so it may be a transient disturbance.";
  finding.advice = "Nothing, unless a second run shows it at the same size.";
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
