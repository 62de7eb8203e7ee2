#pragma once

#include "pintick/records/result.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::records_detail {

inline IntervalKind get_interval_kind(const Summary& time) {
  return time.samples > 1 ? IntervalKind::median : IntervalKind::none;
}

PINTICK_INLINE Point time_point(double x, const Summary& time, double parts) {
  return {x,  time.median / parts, time.low / parts, time.high / parts,      {},
          {}, time.confidence,     time.samples,     get_interval_kind(time)};
}

PINTICK_INLINE Point rate_point(double x, const Summary& time, double work) {
  return {x,  work / time.median, work / time.high, work / time.low,        {},
          {}, time.confidence,    time.samples,     get_interval_kind(time)};
}

}  // namespace pintick::records_detail
PINTICK_DETAIL_END_UNTIMED
