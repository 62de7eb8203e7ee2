#pragma once

#include <omp.h>
#include <sched.h>

#include <cstddef>
#include <vector>

#include "pintick/base/read_file.hpp"
#include "pintick/clock/cycle_clock.hpp"
#include "pintick/kernels/node/noise.hpp"
#include "pintick/omp/first_error.hpp"
#include "pintick/os/procfs/interrupts.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/records/core_noise.hpp"

namespace pintick::omp {

// Runs `kernels::noise` on every thread of the team at once, and adds each one's host, CPU,
// run-queue wait and interrupts. Pin the team first. Every thread calls `should_continue`. Throws
// Error unless `seconds` is positive.
template <class ShouldContinue = node_detail::AlwaysContinue>
std::vector<CoreNoise> noise(double seconds, ShouldContinue should_continue = ShouldContinue{}) {
  const CycleClock clock;
  const os_detail::InterruptTable before{base_detail::read_file("/proc/interrupts")};
  std::vector<CoreNoise> cores(static_cast<std::size_t>(omp_get_max_threads()));
  omp_detail::FirstError error;
#pragma omp parallel
  {
#pragma omp single
    cores.resize(static_cast<std::size_t>(omp_get_num_threads()));
    error.attempt([&] {
      CoreNoise& core = cores[static_cast<std::size_t>(omp_get_thread_num())];
      const double waited = os_detail::own_wait_seconds();
      core = kernels::noise(seconds, clock, should_continue);
      core.wait_seconds = os_detail::own_wait_seconds() - waited;
      core.cpu = sched_getcpu();
    });
  }
  error.rethrow();
  const os_detail::InterruptTable after{base_detail::read_file("/proc/interrupts")};
  for (CoreNoise& core : cores) {
    core.host = os_detail::host_name();
    after.count_since(before, core);
  }
  return cores;
}

}  // namespace pintick::omp
