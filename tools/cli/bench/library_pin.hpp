#pragma once

#include <functional>
#include <optional>

#include "pintick/omp/scoped_pin.hpp"
#include "pintick/os/affinity/thread_pin.hpp"
#include "pintick/topology/plan.hpp"

namespace pintick::cli {

// Idle workers spin before they sleep, and would take CPU time from whatever is timed next. This
// returns once the process's other threads sleep, or after half a second.
void wait_for_idle_threads();

// Puts the threads of a library that we know nothing of on the plan's CPUs. It may use the OpenMP
// team, keep a pool of its own, or start threads in every call; a trial call shows which.
class LibraryPin {
 public:
  // `team` holds the same plan. Throws Error if the kernel refuses a CPU.
  LibraryPin(const Plan& plan, omp::ScopedPin& team, const std::function<void()>& call);

  // Such threads cannot be reached. They inherit the caller's mask, so that holds all of the rank's
  // CPUs until the end of the scope.
  bool starts_threads_in_each_call() const { return all_cpus_.has_value(); }

 private:
  std::optional<ThreadPin> all_cpus_;
};

}  // namespace pintick::cli
