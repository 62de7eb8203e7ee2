#pragma once

#include "pintick/records/comparison.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick {

PINTICK_INLINE Verdict Comparison::verdict() const {
  if (ratio.confidence < records_detail::full_confidence) return Verdict::unclear;
  return TimeRatio{ratio.median, ratio.low, ratio.high, Replication::paired_samples}.verdict();
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
