#pragma once

#include <cstdint>
#include <optional>

#include "pintick/base/config.hpp"
#include "pintick/base/finite.hpp"
#include "pintick/records/result.hpp"

// The two things that a loop settles before it measures: whether the body is warm, and how many
// calls make a sample.
namespace pintick::measure_detail {

// `requested_count` is the user's count of warm-up samples, if they gave one.
bool is_warm(std::uint64_t samples, double seconds, std::optional<std::uint64_t> requested_count);

// Long enough to make the clock's resolution and read cost negligible, but bounded for a coarse
// clock.
double get_min_sample_seconds(const ClockInfo& clock);

// Grows a batch until a sample of it lasts a target time. A target of 0 keeps the batch as it is.
class BatchSearch {
 public:
  BatchSearch(std::uint64_t batch, double target_seconds)
      : batch_(batch), target_(target_seconds), done_(target_seconds <= 0) {}

  std::uint64_t batch() const { return batch_; }
  bool done() const { return done_; }

  // Takes a sample of batch(): the time of one call by the loop's clock, and of the whole sample by
  // the wall.
  void add(double call_seconds, double wall_seconds);

 private:
  static constexpr double max_growth_factor = 8;     // A step, in case a short sample was misread.
  static constexpr double min_target_share = 0.8;    // Noise would keep an exact search going.
  static constexpr double long_wall_seconds = 0.01;  // More than a sample loses to a time slice.
  static constexpr double max_batch_size = 1e9;      // Ends it for a body that was optimised away.

  std::uint64_t batch_;
  double target_;
  bool done_;
  double min_call_seconds_ = base_detail::unbounded;
};

}  // namespace pintick::measure_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/measure/warm_up.ipp"
#endif
