#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/series.hpp"
#include "pintick/rules/curves/curve.hpp"
#include "pintick/rules/curves/size_sweep.hpp"

namespace pintick::rules_detail {

struct Cliff {
  CurvePoint peak;
  CurvePoint edge;  // The first size from which the curve stays down.
  CurvePoint floor;
  std::size_t sizes;            // From the edge on.
  std::size_t steps = 1;        // Of the descent that starts at the edge.
  CurvePoint foot{};            // Where that descent ends.
  double steepest = 1;          // Its largest fall from one size to the next, as a factor.
  bool is_single_peak = false;  // One size stands out of a level stretch.

  double depth() const { return 1 - floor.value / peak.value; }
};

std::optional<Cliff> find_cliff(const Curve& curve, double fall_share);

// A cliff of a run that used no network: one node's ranks, or a plain copy.
struct LocalKnee {
  const Series* series;
  Cliff cliff;
};
using LocalKnees = std::vector<LocalKnee>;

Drop diagnose_bandwidth_cliff(const Series& series, const Cliff& cliff, const LocalKnees& local);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/curves/bandwidth_cliff.ipp"
#endif
