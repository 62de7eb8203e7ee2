#pragma once

#include <algorithm>
#include <cmath>

#include "pintick/stats/outliers.hpp"
#include "pintick/stats/summary.hpp"

namespace pintick::stats_detail {

PINTICK_INLINE Typical::Typical(std::vector<double> values) : centre(median(values)) {
  for (double& value : values) value = std::fabs(value - centre);
  scatter = 1.4826 * median(values);
}

PINTICK_INLINE double Typical::margin(double share, double sigmas) const {
  return std::max(share * std::fabs(centre), sigmas * scatter);
}

}  // namespace pintick::stats_detail
