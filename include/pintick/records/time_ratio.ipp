#pragma once

#include "pintick/records/time_ratio.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick {

PINTICK_INLINE Verdict TimeRatio::verdict() const {
  const double change = thresholds(replication).change;
  if (low > 1 && value >= change) return Verdict::first_faster;
  if (high < 1 && value * change <= 1) return Verdict::second_faster;
  // The range of several launches is the noise itself, and one launch a side says nothing of it.
  if (replication == Replication::repeated_launches) return Verdict::same;
  if (replication == Replication::single_launches) return Verdict::unclear;
  constexpr double same = 1.04;  // The least change, and as much again for the interval's width.
  return low * same > 1 && high < same ? Verdict::same : Verdict::unclear;
}

PINTICK_INLINE bool TimeRatio::exceeds_drift() const {
  const double drift = thresholds(replication).drift;
  return value >= drift || value * drift <= 1;
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
