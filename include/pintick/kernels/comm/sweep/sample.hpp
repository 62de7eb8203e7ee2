#pragma once

#include <array>
#include <cstddef>

#include "pintick/base/config.hpp"

// A sample of a kernel is the mean of several iterations, because iterations that follow one
// another share whatever congestion there was at that moment.
namespace pintick::comm_detail {

// What the root broadcasts before each sample.
struct SampleRequest {
  static constexpr int none = -1;

  int group = none;  // Which ranks take part. None ends the sweep.
  std::size_t bytes = 0;
  int window = 1;
  int warmup = 0;
  int iterations = 0;
  bool validate = false;
  int point = none;    // The point that the sample counts for.
  bool first = false;  // It replaces the point's earlier samples, which were only a trial.
  int test_calls = 0;
};

// The parts of an iteration with computation between start and wait. `in_mpi` sums the three calls.
enum OverlappedPart : std::size_t { computing, in_start, in_tests, in_wait, in_mpi };
inline constexpr std::size_t overlapped_parts = in_mpi + 1;
using OverlappedTimes = std::array<double, overlapped_parts>;

// What the root learns from a sample. Times are seconds per iteration.
struct SampleTimes {
  double seconds = 0;  // Reduced over the ranks.
  double fastest_rank = 0;
  double slowest_rank = 0;
  double cost = 0;        // With the untimed barriers, for planning.
  int invalid_rank = -1;  // Of a rank whose payload was wrong.
  bool interrupted = false;
  OverlappedTimes overlapped{};  // Of a non-blocking kernel, reduced as `seconds` is.
};

}  // namespace pintick::comm_detail
