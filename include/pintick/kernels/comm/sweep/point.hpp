#pragma once

#include <cstddef>
#include <vector>

#include "pintick/base/finite.hpp"
#include "pintick/kernels/comm/sweep/overlap.hpp"
#include "pintick/kernels/comm/sweep/sample.hpp"
#include "pintick/records/result.hpp"
#include "pintick/stats/samples.hpp"

namespace pintick::comm_detail {

// One size on one group of ranks.
struct SweepPoint {
  int number = 0;  // In the scheduler, and in each rank's record.
  int group = 0;
  std::size_t bytes = 0;
  int window = 1;
  bool refined = false;
  bool shortened = false;  // Its window, by SweepOptions::short_windows.

  double cost = base_detail::unbounded;  // The least that an iteration has cost.
  int invalid_rank = -1;
  SampleTimes trial{};  // One iteration. It stands in if the sweep ends before a proper sample.
  long long samples = 0;
  long long iterations = 0;
  stats_detail::Samples fastest_rank{};
  stats_detail::Samples slowest_rank{};
  OverlapSamples overlap{};
  Result result{};  // From the scheduler, once the sweep has ended.
};

// What the root has after a sweep.
struct SweepRecord {
  std::vector<SweepPoint> points{};  // By group, then by size.
  std::size_t left_out = 0;          // Points that were asked for and never reached.
  bool interrupted = false;
};

}  // namespace pintick::comm_detail
