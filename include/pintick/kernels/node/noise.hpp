#pragma once

#include "pintick/base/config.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/finite.hpp"
#include "pintick/clock/clock_info.hpp"
#include "pintick/clock/clock_policy.hpp"
#include "pintick/clock/cycle_clock.hpp"
#include "pintick/records/core_noise.hpp"
#include "pintick/records/result.hpp"

namespace pintick::node_detail {

// Gaps by their length's power of two, so memory stays fixed however many there are.
class GapHistogram {
 public:
  void add(double seconds);

  // Sets the typical length and the count of the gaps that lost most time. One source's gaps
  // straddle bins, so three neighbouring bins are taken together.
  void describe_main(CoreNoise& noise) const;

 private:
  static constexpr int bins = 32;
  double lost_[bins] = {};
  double count_[bins] = {};
};

struct AlwaysContinue {
  bool operator()(double /*seconds*/) const { return true; }
};

}  // namespace pintick::node_detail

namespace pintick::kernels {

// Reads the clock for `seconds` on the calling thread, and counts each gap between two readings as
// lost: from 1 us up, or from ten steps of a coarse clock. `omp::noise` adds the CPU and its
// interrupts. Ten times a second it calls `should_continue` with the seconds so far, and stops on
// false; that call does not count as lost. Throws Error unless `seconds` is positive.
template <class Clock = CycleClock, class ShouldContinue = node_detail::AlwaysContinue>
CoreNoise noise(double seconds, Clock clock = Clock{},
                ShouldContinue should_continue = ShouldContinue{}) {
  if (!base_detail::is_positive(seconds)) throw Error{"noise: seconds must be positive"};
  const ClockInfo info = clock_info(clock);
  const double clock_step = info.resolution > info.cost ? info.resolution : info.cost;
  const double shortest_gap = 10 * clock_step > 1e-6 ? 10 * clock_step : 1e-6;
  CoreNoise result;
  node_detail::GapHistogram gaps;
  double lost_in_half[2] = {};
  double next_check = 0.1;
  const auto start = clock.now();
  for (auto last = start; result.seconds < seconds;) {
    if (result.seconds >= next_check) {
      if (!should_continue(result.seconds)) break;
      next_check += 0.1;
      last = clock.now();
    }
    const auto now = clock.now();
    const double gap = clock_detail::seconds_between(clock, last, now);
    result.seconds = clock_detail::seconds_between(clock, start, now);
    last = now;
    if (gap < shortest_gap) continue;
    gaps.add(gap);
    // A gap belongs to one half only, so that a single stall never looks steady.
    lost_in_half[result.seconds - gap / 2 < seconds / 2 ? 0 : 1] += gap;
    ++result.interruptions;
    if (gap > result.longest_seconds) result.longest_seconds = gap;
  }
  result.lost_seconds = lost_in_half[0] + lost_in_half[1];
  result.steady_share =
      2 * lost_in_half[lost_in_half[1] < lost_in_half[0] ? 1 : 0] / result.seconds;
  gaps.describe_main(result);
  return result;
}

}  // namespace pintick::kernels

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/node/noise.ipp"
#endif
