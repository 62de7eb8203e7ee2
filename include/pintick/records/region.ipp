#pragma once

#include "pintick/records/region.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::records_detail {

PINTICK_INLINE Spread get_max_elapsed_seconds(const Region& region) {
  return region.seconds_at_most.value_or(region.seconds);
}

PINTICK_INLINE double core_seconds(const Profile& profile) {
  double total_seconds = 0;
  for (const auto& part : profile.split) total_seconds += part.value;
  return total_seconds;
}

PINTICK_INLINE std::string format_gemm_size(const GemmShape& shape) {
  return std::to_string(shape.m) + 'x' + std::to_string(shape.n) + 'x' + std::to_string(shape.k);
}

}  // namespace pintick::records_detail
PINTICK_DETAIL_END_UNTIMED
