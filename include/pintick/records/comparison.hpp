#pragma once

#include "pintick/base/config.hpp"
#include "pintick/records/result.hpp"
#include "pintick/records/time_ratio.hpp"

namespace pintick {

// Two bodies, measured in turn so that a drifting machine slows both alike.
struct Comparison {
  Result first;
  Result second;
  Summary ratio;  // The second's time over the first's, pair by pair.

  // `unclear` if there are too few samples for a full interval.
  Verdict verdict() const;
};

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/records/comparison.ipp"
#endif
