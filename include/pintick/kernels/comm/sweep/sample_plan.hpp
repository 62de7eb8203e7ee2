#pragma once

#include <cstddef>

#include "pintick/base/config.hpp"
#include "pintick/kernels/comm/kernel.hpp"
#include "pintick/kernels/comm/sweep/options.hpp"
#include "pintick/kernels/comm/sweep/point.hpp"
#include "pintick/kernels/comm/sweep/sample.hpp"

namespace pintick::comm_detail {

// How many samples each point of a sweep wants, and how many iterations go into each.
class SamplePlan {
 public:
  SamplePlan(const mpi::KernelInfo& kernel, const mpi::SweepOptions& options, std::size_t points);

  double sample_seconds() const { return sample_seconds_; }

  // A long window needs no warming, so even its trial is a sample.
  bool warms_itself(const SweepPoint& point) const {
    return windowed_ && !point.shortened && point.cost > 1e-3;
  }

  // As many of the requested iterations as one sample may hold.
  static int limit_iterations(const SweepPoint& point, double requested);

  long long samples_left(const SweepPoint& point) const;

  SampleRequest next_sample(const SweepPoint& point) const;

  // Of one sample, with its warm-up.
  double sample_cost(const SweepPoint& point) const;

  double planned_seconds(const SweepPoint& point) const;

 private:
  // Launchers allow about a second between the signal to stop and the kill.
  static constexpr double max_sample_seconds = 0.05;
  // In case the clock was too coarse to show what one costs.
  static constexpr double max_iterations = 100000;
  static constexpr int samples_for_an_interval = 6;
  // A short window averages less. With this many, the interval leaves out the two extremes.
  static constexpr int samples_of_short_windows = 9;

  int get_default_iterations(const SweepPoint& point) const;

  // Other points have used the caches since the last sample. Megabytes take several rounds to
  // settle there again, and the first takes half as long again as the last.
  int warmup(const SweepPoint& point) const;

  double get_default_cost(const SweepPoint& point) const {
    return point.cost * (warmup(point) + get_default_iterations(point));
  }

  int get_default_samples(const SweepPoint& point) const;

  const mpi::SweepOptions& options_;
  bool windowed_;
  double sample_seconds_;
  double warming_seconds_ = 0.016;
  double max_warming_rounds_ = 20;
};

}  // namespace pintick::comm_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/comm/sweep/sample_plan.ipp"
#endif
