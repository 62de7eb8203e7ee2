#pragma once

#include <algorithm>
#include <cmath>

#include "pintick/kernels/node/noise.hpp"

namespace pintick::node_detail {

PINTICK_INLINE void GapHistogram::add(double seconds) {
  const int bin = std::clamp(std::ilogb(seconds * 1e6) + 1, 1, bins - 2);
  lost_[bin] += seconds;
  ++count_[bin];
}

PINTICK_INLINE void GapHistogram::describe_main(CoreNoise& noise) const {
  double max_lost = 0;
  for (int bin = 1; bin < bins - 1; ++bin) {
    const double lost = lost_[bin - 1] + lost_[bin] + lost_[bin + 1];
    if (lost <= max_lost) continue;
    max_lost = lost;
    noise.main_count = count_[bin - 1] + count_[bin] + count_[bin + 1];
    noise.main_seconds = lost / noise.main_count;
  }
}

}  // namespace pintick::node_detail
