#pragma once

#include <algorithm>
#include <cmath>

#include "pintick/kernels/comm/sweep/sample_plan.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::comm_detail {

PINTICK_INLINE SamplePlan::SamplePlan(const mpi::KernelInfo& kernel,
                                      const mpi::SweepOptions& options, std::size_t points)
    : options_(options), windowed_(kernel.windowed()) {
  // Windows of the largest sizes take most of their sweep's time as it is.
  sample_seconds_ = windowed_ ? 0.15e-3 : 0.7e-3;
  if (options.seconds) {
    const double samples = static_cast<double>(points) * options.passes;
    sample_seconds_ = std::min(*options.seconds / samples / 2, max_sample_seconds);
    warming_seconds_ = std::min(warming_seconds_, 3 * sample_seconds_);
  } else if (kernel.timing == mpi::Timing::round_trip) {
    // With no barriers between its iterations, a ping-pong needs half as long as a collective.
    sample_seconds_ /= 2;
    warming_seconds_ /= 2;
    max_warming_rounds_ /= 2;
  }
}

PINTICK_INLINE int SamplePlan::limit_iterations(const SweepPoint& point, double requested) {
  return static_cast<int>(std::max(1.0, std::min(requested, max_sample_seconds / point.cost)));
}

PINTICK_INLINE long long SamplePlan::samples_left(const SweepPoint& point) const {
  if (!options_.iterations) return std::max(get_default_samples(point) - point.samples, 0LL);
  const long long left = *options_.iterations - point.iterations;
  const long long max_iterations_per_sample = limit_iterations(point, static_cast<double>(left));
  return std::max(std::min(options_.passes - point.samples, left),
                  (left + max_iterations_per_sample - 1) / max_iterations_per_sample);
}

PINTICK_INLINE SampleRequest SamplePlan::next_sample(const SweepPoint& point) const {
  SampleRequest request{point.group, point.bytes, point.window, warmup(point)};
  const long long samples = std::max(samples_left(point), 1LL);
  if (options_.iterations) {
    const long long left = *options_.iterations - point.iterations;
    request.iterations = static_cast<int>((left + samples - 1) / samples);
  } else {
    request.iterations = get_default_iterations(point);
  }
  request.validate = samples == 1;
  request.point = point.number;
  request.first = point.samples == 0;
  return request;
}

PINTICK_INLINE double SamplePlan::sample_cost(const SweepPoint& point) const {
  const SampleRequest next = next_sample(point);
  return point.cost * (next.warmup + next.iterations);
}

PINTICK_INLINE double SamplePlan::planned_seconds(const SweepPoint& point) const {
  if (options_.iterations) return point.cost * *options_.iterations;
  return get_default_samples(point) * get_default_cost(point);
}

PINTICK_INLINE int SamplePlan::get_default_iterations(const SweepPoint& point) const {
  const double requested = std::max(sample_seconds_ / point.cost, std::ceil(warmup(point) / 4.0));
  return limit_iterations(point, std::min(requested, max_iterations));
}

PINTICK_INLINE int SamplePlan::warmup(const SweepPoint& point) const {
  if (options_.warmup == 0 || warms_itself(point)) return 0;
  if (windowed_) return point.cost < sample_seconds_ / 4 ? 2 : 1;
  return static_cast<int>(std::clamp(warming_seconds_ / point.cost, 1.0, max_warming_rounds_));
}

PINTICK_INLINE int SamplePlan::get_default_samples(const SweepPoint& point) const {
  if (point.shortened) return std::min(options_.passes, samples_of_short_windows);
  const bool slow = get_default_cost(point) > 3 * sample_seconds_;
  return slow ? std::min(options_.passes, samples_for_an_interval) : options_.passes;
}

}  // namespace pintick::comm_detail
PINTICK_DETAIL_END_UNTIMED
