#pragma once

#include <algorithm>
#include <cstddef>

#include "pintick/base/units.hpp"
#include "pintick/catalogue/curves.hpp"
#include "pintick/rules/curves/pair_saturation.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE Findings diagnose_pair_saturation(const std::string& name, const Series& series,
                                                 const Curve& curve) {
  if (curve.size() < 2) return {};
  double best = 0;
  for (const CurvePoint& point : curve) best = std::max(best, point.value);
  std::size_t knee = 0;
  while (curve[knee].value * catalogue::PairSaturation::gain_factor < best) ++knee;
  const CurvePoint& full = curve[knee];
  const CurvePoint& last = curve.back();
  constexpr double more = catalogue::PairSaturation::more_pairs_factor;
  if (last.x < more * full.x || last.high > more * full.low) return {};

  Finding finding = locate_finding(catalogue::PairSaturation::note(), full);
  finding.message =
      name + " stops growing at " + text::exact(full.x) + (full.x == 1 ? " pair" : " pairs") +
      (knee == 0 ? ", the fewest measured: " : ": ") + text::quantity(full.value, "B/s") +
      " in total, and " + text::quantity(last.value, "B/s") + " with " + text::exact(last.x) +
      ", which leaves each " + text::quantity(last.value / last.x, "B/s") + '.';
  finding.cause = is_intra_node(series)
                      ? "The pairs share the node's memory bandwidth."
                      : "The pairs share one adapter or link. One pair can fill a healthy one.";
  finding.advice =
      "If the application is bound by bandwidth, use fewer ranks a node with more threads each,"
      " or more adapters.";
  return {finding};
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
