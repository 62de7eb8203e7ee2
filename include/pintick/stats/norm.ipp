#pragma once

#include <algorithm>
#include <cstddef>

#include "pintick/stats/norm.hpp"
#include "pintick/stats/outliers.hpp"

namespace pintick::stats_detail {

PINTICK_INLINE Norm::Norm(std::vector<double> rates) {
  if (rates.empty()) return;
  std::sort(rates.begin(), rates.end());
  const auto half = static_cast<std::ptrdiff_t>(std::max<std::size_t>(1, rates.size() / 2));
  const Typical better({rates.end() - half, rates.end()});
  value = better.centre;
  // Half a normal distribution scatters 0.59 as much as the whole.
  scatter = value > 0 ? better.scatter / 0.59 / value : 0;

  // The norm lies 0.7 sigma above the mean, so 4.5 leaves one healthy member in 15,000.
  lower_bound_ = value * (1 - std::min(4.5 * scatter, 0.6));
  // The healthy cluster may be narrower than a normal distribution. A gap below it then bounds it.
  const double gap = value * std::max(0.02, 1.5 * scatter);
  for (std::size_t i = rates.size() / 2; rates.size() >= 16 && i > 0; --i) {
    if (rates[i] - rates[i - 1] >= gap) lower_bound_ = std::max(lower_bound_, rates[i] - gap / 2);
  }
}

PINTICK_INLINE double Norm::floor(double share) const {
  return std::min(value * (1 - share), lower_bound_);
}

}  // namespace pintick::stats_detail
