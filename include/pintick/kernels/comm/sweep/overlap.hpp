#pragma once

#include <algorithm>
#include <array>

#include "pintick/base/config.hpp"
#include "pintick/clock/stopwatch.hpp"
#include "pintick/kernels/comm/sweep/sample.hpp"
#include "pintick/mpi/communicator.hpp"
#include "pintick/records/result.hpp"
#include "pintick/stats/samples.hpp"
#include "pintick/stats/summary.hpp"

// How much of a non-blocking collective's time computation hides. By OSU's definition that is
// 1 - (overall - compute) / pure, and at least 0. The pure time is that of starting and waiting at
// once, and each rank computes for as long as its own.
namespace pintick::comm_detail {

// The computation only reads the clock, so it leaves the caches and the memory to MPI.
double compute_for(double seconds, Stopwatch<>& watch);

// This rank's mean over the iterations, each of which follows an untimed barrier.
template <class Kernel>
OverlappedTimes time_overlapped(Kernel& kernel, MPI_Comm comm, const SampleRequest& sample,
                                double pure_seconds) {
  OverlappedTimes times{};
  for (int i = 0; i < sample.iterations; ++i) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Barrier(comm);
    Stopwatch<> watch;
    kernel.start(&request);
    times[in_start] += watch.lap();
    if (sample.test_calls == 0) times[computing] += compute_for(pure_seconds, watch);
    for (int call = 0, done = 0; call < sample.test_calls; ++call) {
      times[computing] += compute_for(pure_seconds / sample.test_calls, watch);
      MPI_Test(&request, &done, MPI_STATUS_IGNORE);
      times[in_tests] += watch.lap();
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    times[in_wait] += watch.lap();
  }
  times[in_mpi] = times[in_start] + times[in_tests] + times[in_wait];
  for (double& seconds : times) seconds /= std::max(sample.iterations, 1);
  return times;
}

// A point's overlapped times. Each is kept as a multiple of the pure time of its own sample, so
// that a change in the machine's speed between samples does not pass for overlap.
class OverlapSamples {
 public:
  void add(const SampleTimes& sample);

  // Neither of these adds anything if the clock was too coarse to see the pure time.
  void add_overlap(records_detail::PointMetrics& metrics, double pure_seconds) const;
  void add_calls(records_detail::ResultMetrics& metrics, double pure_seconds) const;

 private:
  double median(OverlappedPart part) const { return parts_[part].summary().median; }

  std::array<stats_detail::Samples, overlapped_parts> parts_{};
};

}  // namespace pintick::comm_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/comm/sweep/overlap.ipp"
#endif
