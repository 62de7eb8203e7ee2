#pragma once

#include <optional>
#include <string>

#include "pintick/base/config.hpp"
#include "pintick/catalogue/curves.hpp"
#include "pintick/rules/curves/curve.hpp"

namespace pintick::rules_detail {

// time = base + step * log2(ranks)
struct LogFit {
  double base = 0;
  double step = 0;

  double at(double ranks) const;
  bool is_inlier(const CurvePoint& point) const;
  bool is_far_above(const CurvePoint& point) const {
    return point.low > catalogue::ScalingFit::excess_factor * at(point.x);
  }
};

// The line that most points lie on. Faults only add time, so a point far below a line lowers its
// score. Needs three points that agree.
std::optional<LogFit> fit_logarithm(const Curve& curve);

std::string format_log_fit(const Curve& curve, const LogFit& fit);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/curves/log_fit.ipp"
#endif
