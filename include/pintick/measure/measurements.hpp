#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "pintick/clock/monotonic_clock.hpp"
#include "pintick/measure/stop.hpp"
#include "pintick/measure/sync.hpp"

namespace pintick {

// The set of measurements that a Scheduler interleaves. Each is called a point, and they are
// numbered from 0. Derive from this and override sample() and more(). Every call comes outside the
// timed span, and in the same order on every rank. Exceptions pass through the scheduler.
class Measurements {
 public:
  virtual ~Measurements() = default;

  // Takes one sample and returns its seconds on this rank, or void_sample to discard it on all.
  // This is where a Clock and a Sync policy's sample() go. Keep any other figures yourself.
  virtual double sample(std::size_t point) = 0;

  // How many further samples the point wants, as a Stop policy's more(). It is asked again before
  // every round, so the answer may grow, or fall to 0 to drop the point. With
  // Interleaving::as_wanted it must be the same on every rank.
  virtual std::uint64_t more(std::size_t point, const Progress& progress) = 0;

  // As in a Sync policy, for when several ranks run the scheduler together: replace each value with
  // its largest over the ranks, or with its mean. Only Reduction::mean_of_ranks needs the mean.
  virtual void agree(std::vector<double>& /*values*/) {}
  virtual void average_over_ranks(std::vector<double>& /*values*/) {}

  // Asked before every round. True on any rank ends the run on all, and the samples are kept.
  virtual bool interrupted() { return false; }

  // Told before every round, and at the end, which share of the planned time has passed.
  virtual void show_progress(double /*share*/) {}

  // The clock that the budget is kept by, in seconds.
  virtual double now() { return clock_detail::wall_seconds(); }
};

}  // namespace pintick
