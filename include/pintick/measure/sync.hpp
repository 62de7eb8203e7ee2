#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "pintick/base/finite.hpp"
#include "pintick/records/result.hpp"

namespace pintick {

// What Sync::sample returns to throw the sample away, on every rank. A compiler that assumes finite
// arithmetic may delete code that returns infinity, so there it is finite. The loop takes both.
#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
constexpr double void_sample = std::numeric_limits<double>::max();
#else
constexpr double void_sample = std::numeric_limits<double>::infinity();
#endif

namespace measure_detail {

inline bool is_void(double seconds) {
  return !base_detail::is_finite(seconds) || seconds >= base_detail::unbounded;
}

}  // namespace measure_detail

// How the ranks' times for one sample become one time.
enum class Reduction {
  slowest_rank,   // When the work was done everywhere.
  mean_of_ranks,  // What the OSU benchmarks give for a collective.
};

// The Sync policy for one thread. Others derive from it and override the hooks that they change.
// The loop calls those in the same order on every rank, and never within a timed span.
struct NoSync {
  NoSync() = default;
  NoSync(const NoSync&) = default;
  NoSync(NoSync&&) = default;
  NoSync& operator=(const NoSync&) = default;
  NoSync& operator=(NoSync&&) = default;
  virtual ~NoSync() = default;

  // Once before each measurement.
  virtual void begin() {}

  // Before each sample and each collect: which body of a comparison or point of a sweep it is for.
  virtual void select_point(std::size_t /*point*/) {}

  // Synchronises, calls timed() and returns its seconds. A template, so that the timed span is
  // inlined: a derived policy hides it.
  template <class Timed>
  double sample(Timed&& timed) {
    return timed();
  }

  // Between rounds: replaces each value with its largest over all ranks.
  virtual void agree(std::vector<double>& /*values*/) {}

  // Likewise with its mean. Only Reduction::mean_of_ranks calls it.
  virtual void average_over_ranks(std::vector<double>& /*values*/) {}

  // Once after each measurement: `result` holds this rank's record, and the root gets everyone's.
  virtual void collect(Result& /*result*/) {}

  // The body threw. If this returns, the exception goes on to the caller.
  virtual void abort(const char* /*what*/) {}

  // Whether a short body may be called many times in one sample.
  virtual bool allows_batches() const { return true; }
  // Whether the kernel's records of this process describe the measurement.
  virtual bool watches_process() const { return true; }
};

}  // namespace pintick
