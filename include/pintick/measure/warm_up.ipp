#pragma once

#include <algorithm>
#include <cmath>

#include "pintick/measure/warm_up.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::measure_detail {

PINTICK_INLINE bool is_warm(std::uint64_t samples, double seconds,
                            std::optional<std::uint64_t> requested_count) {
  constexpr std::uint64_t min_sample_count = 2;  // The first pays for page faults and lazy set-up.
  constexpr double min_seconds = 1e-3;  // Fills the caches and trains the branch predictor.
  constexpr std::uint64_t max_sample_count = 64;  // Ends it on a clock that does not advance.
  if (requested_count) return samples >= *requested_count;
  return samples >= min_sample_count && (seconds >= min_seconds || samples >= max_sample_count);
}

PINTICK_INLINE double get_min_sample_seconds(const ClockInfo& clock) {
  if (clock.resolution <= 0) return 0;
  return std::min(std::max(4000 * clock.cost, 1000 * clock.resolution),
                  std::max(1e-3, 20 * clock.resolution));
}

PINTICK_INLINE void BatchSearch::add(double call_seconds, double wall_seconds) {
  if (target_ <= 0) return;
  const auto batch = static_cast<double>(batch_);
  // The fastest call so far, because a cold or interrupted one would make the batch too small.
  if (call_seconds > 0) min_call_seconds_ = std::min(min_call_seconds_, call_seconds);
  const bool clock_moved = min_call_seconds_ < base_detail::unbounded;
  const double needed =
      clock_moved ? std::ceil(target_ / min_call_seconds_) : max_growth_factor * batch;
  // A body that sleeps never fills a sample on a CPU-time clock.
  const bool sleeps = batch_ > 1 && wall_seconds > std::max(long_wall_seconds, 4 * target_);
  done_ = batch >= min_target_share * needed || sleeps || batch >= max_batch_size;
  if (!done_) batch_ = static_cast<std::uint64_t>(std::min(needed, max_growth_factor * batch));
}

}  // namespace pintick::measure_detail
PINTICK_DETAIL_END_UNTIMED
