#pragma once

#include <utility>

#include "pintick/clock/stopwatch.hpp"
#include "pintick/doctor/passes.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::doctor_detail {

PINTICK_INLINE Passes::Passes(const Allocation& job, const Group& group, std::size_t points,
                              Interleaving interleaving,
                              std::function<void(std::size_t point)> measure)
    : job_(job),
      group_(group),
      measure_(std::move(measure)),
      sample_counts_(points),
      scheduler_(*this, points, make_scheduler_options(interleaving)) {}

PINTICK_INLINE bool Passes::take(std::uint64_t count) {
  requested_count_ += count;
  scheduler_.run();
  return !scheduler_.interrupted();
}

PINTICK_INLINE SchedulerOptions Passes::make_scheduler_options(Interleaving interleaving) {
  SchedulerOptions options;
  options.interleaving = interleaving;
  options.evidence = false;  // The node kernels gather their own, for each slot.
  return options;
}

PINTICK_INLINE double Passes::sample(std::size_t point) {
  const Stopwatch<> watch;
  measure_(point);
  ++sample_counts_[point];
  return watch.seconds();
}

}  // namespace pintick::doctor_detail
PINTICK_DETAIL_END_UNTIMED
