#pragma once

#include <vector>

#include "pintick/base/config.hpp"

namespace pintick::stats_detail {

// The centre and scatter of a group, robust to a minority of outliers.
struct Typical {
  double centre = 0;
  double scatter = 0;  // From the median absolute deviation, scaled to match a normal's sigma.

  explicit Typical(std::vector<double> values);

  // How far from the centre a value must lie: past `share` of it, and past the group's own scatter.
  double margin(double share, double sigmas) const;
};

}  // namespace pintick::stats_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/stats/outliers.ipp"
#endif
