#pragma once

#include <omp.h>

#include <cstddef>
#include <vector>

#include "pintick/measure/sync.hpp"
#include "pintick/omp/first_error.hpp"

namespace pintick::omp {

// A Sync policy: every thread of the team runs the body, starting from a barrier, and a sample is
// the slowest thread's. A body that opens its own parallel region needs NoSync instead.
struct Team : NoSync {
  template <class Timed>
  double sample(Timed&& timed) {
    std::vector<double> seconds(static_cast<std::size_t>(omp_get_max_threads()));
    omp_detail::FirstError error;
#pragma omp parallel
    {
#pragma omp barrier
      error.attempt([&] { seconds[static_cast<std::size_t>(omp_get_thread_num())] = timed(); });
    }
    error.rethrow();
    double slowest = 0;
    for (const double thread_seconds : seconds) {
      if (thread_seconds < 0) return thread_seconds;  // Never hide a clock that ran backwards.
      if (thread_seconds > slowest) slowest = thread_seconds;
    }
    return slowest;
  }
};

}  // namespace pintick::omp
