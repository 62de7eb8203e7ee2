#pragma once

#include <omp.h>

#include <optional>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/error.hpp"
#include "pintick/kernels/node/ping_pong.hpp"
#include "pintick/omp/first_error.hpp"
#include "pintick/os/affinity/thread_pin.hpp"
#include "pintick/records/result.hpp"

namespace pintick::omp {

// Times the round trip of a cache line between two CPUs with `loop`; the latency is half of it.
// Pins two threads for itself, so call it outside a `ScopedPin`. Throws Error if the CPUs are the
// same, either cannot be used, or OpenMP starts only one thread.
template <class Loop>
Result cache_line_round_trip(int from_cpu, int to_cpu, Loop&& loop) {
  if (from_cpu == to_cpu) throw Error{"a round trip needs two different CPUs"};
  Result result;
  kernels::PingPong ping_pong;
  omp_detail::FirstError error;
#pragma omp parallel num_threads(2)
  {
    const bool sender = omp_get_thread_num() == 0;
    std::optional<ThreadPin> pin;
    error.attempt([&] {
      if (omp_get_num_threads() < 2) {
        throw Error{"OpenMP started one thread, not two; unset OMP_THREAD_LIMIT and OMP_DYNAMIC"};
      }
      pin.emplace(CpuSet{sender ? from_cpu : to_cpu});
    });
#pragma omp barrier
    if (sender) {
      if (!error.has_error()) {
        error.attempt([&] { result = loop.run("round trip", [&] { ping_pong.round_trip(); }); });
      }
      ping_pong.stop();
    } else {
      ping_pong.answer();
    }
  }
  error.rethrow();
  return result;
}

}  // namespace pintick::omp
