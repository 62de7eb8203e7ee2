#pragma once

#include <algorithm>

#include "pintick/base/units.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/rules/cluster/host_swapping.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE Findings diagnose_host_swapping(const records_detail::Load& earlier,
                                               const records_detail::Load& later) {
  const double rate = std::min(earlier.swapped_bytes_per_second, later.swapped_bytes_per_second);
  if (rate < catalogue::Swapping::host_bytes_per_second) return {};
  return {catalogue::Swapping::warning(
      later.host + " keeps swapping at " + text::quantity(rate, "B/s") +
          " while this job sleeps, with " + text::bytes(later.available_bytes) +
          " of memory available.",
      "Look for leftover processes and for files in /dev/shm, or leave the host out.",
      "Something else holds its memory.", {later.host})};
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
