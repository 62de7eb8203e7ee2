#pragma once

#include <cstddef>

#include "pintick/kernels/comm/sweep/overlap.hpp"
#include "pintick/records/result.hpp"

namespace pintick::comm_detail {

PINTICK_INLINE double compute_for(double seconds, Stopwatch<>& watch) {
  double computed = watch.lap();
  while (computed < seconds) computed += watch.lap();
  return computed;
}

PINTICK_INLINE void OverlapSamples::add(const SampleTimes& sample) {
  if (sample.seconds <= 0) return;
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    parts_[part].add(sample.overlapped[part] / sample.seconds);
  }
}

PINTICK_INLINE void OverlapSamples::add_overlap(records_detail::PointMetrics& metrics,
                                                double pure_seconds) const {
  if (parts_[in_mpi].kept() == 0) return;
  metrics.edit().overlap_share = std::max(0.0, 1 - median(in_mpi));
  metrics.edit().overall_seconds = (median(computing) + median(in_mpi)) * pure_seconds;
  metrics.edit().compute_seconds = median(computing) * pure_seconds;
}

PINTICK_INLINE void OverlapSamples::add_calls(records_detail::ResultMetrics& metrics,
                                              double pure_seconds) const {
  if (parts_[in_mpi].kept() == 0) return;
  metrics.start_seconds = median(in_start) * pure_seconds;
  metrics.test_seconds = median(in_tests) * pure_seconds;
  metrics.wait_seconds = median(in_wait) * pure_seconds;
}

}  // namespace pintick::comm_detail
