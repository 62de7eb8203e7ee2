#pragma once

#include <vector>

#include "pintick/base/config.hpp"

namespace pintick::stats_detail {

// What a healthy member of a group achieves, where more is better. It comes from the better half
// alone, so it holds even when nearly half are slow, as half of all links are if one host in four
// is.
struct Norm {
  double value = 0;
  double scatter = 0;  // Sigma of the healthy members, as a share of value.

  Norm() = default;
  explicit Norm(std::vector<double> rates);

  // The rate below which a member is both `share` short and outside the healthy scatter.
  double floor(double share) const;

 private:
  double lower_bound_ = 0;
};

}  // namespace pintick::stats_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/stats/norm.ipp"
#endif
