#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "pintick/base/finite.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/rules/curves/log_fit.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE double LogFit::at(double ranks) const { return base + step * std::log2(ranks); }

PINTICK_INLINE bool LogFit::is_inlier(const CurvePoint& point) const {
  return std::fabs(point.value - at(point.x)) <= catalogue::ScalingFit::fit_share * point.value;
}

inline LogFit refine_least_squares(const Curve& curve, const LogFit& initial_fit) {
  double n = 0, x = 0, y = 0, xx = 0, xy = 0;
  for (const CurvePoint& point : curve) {
    if (!initial_fit.is_inlier(point)) continue;
    const double doublings = std::log2(point.x);
    n += 1;
    x += doublings;
    y += point.value;
    xx += doublings * doublings;
    xy += doublings * point.value;
  }
  const double step = (n * xy - x * y) / (n * xx - x * x);
  return {(y - step * x) / n, step};
}

PINTICK_INLINE std::optional<LogFit> fit_logarithm(const Curve& curve) {
  const std::size_t stride = curve.size() / 32 + 1;
  std::optional<LogFit> best;
  int best_score = 2;
  for (std::size_t a = 0; a < curve.size(); a += stride) {
    for (std::size_t b = a + stride; b < curve.size(); b += stride) {
      LogFit line;
      line.step = (curve[b].value - curve[a].value) / std::log2(curve[b].x / curve[a].x);
      line.base = curve[a].value - line.step * std::log2(curve[a].x);
      if (!base_detail::is_positive(line.step) || line.at(curve.front().x) <= 0) continue;
      int score = 0;
      for (const CurvePoint& point : curve) {
        score += line.is_inlier(point)                                                   ? 1
                 : point.value * catalogue::ScalingFit::excess_factor < line.at(point.x) ? -1
                                                                                         : 0;
      }
      if (score <= best_score) continue;
      best_score = score;
      const LogFit refined = refine_least_squares(curve, line);
      best = base_detail::is_positive(refined.step) && refined.at(curve.front().x) > 0 ? refined
                                                                                       : line;
    }
  }
  return best;
}

PINTICK_INLINE std::string format_log_fit(const Curve& curve, const LogFit& fit) {
  constexpr std::size_t max_listed_count = 8;
  std::vector<std::string> outliers;
  for (const CurvePoint& point : curve) {
    if (!fit.is_far_above(point)) continue;
    if (outliers.size() == max_listed_count) outliers.push_back("more");
    if (outliers.size() > max_listed_count) break;
    outliers.push_back(text::exact(point.x) + " ranks (" + text::seconds(point.value) + " for " +
                       text::seconds(fit.at(point.x)) + " expected)");
  }
  return "A logarithm of " + text::seconds(fit.step) + " a doubling fits " +
         (outliers.empty() ? "with no rank count far above it."
                           : "all but " + text::join(outliers, ", ") + '.');
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
