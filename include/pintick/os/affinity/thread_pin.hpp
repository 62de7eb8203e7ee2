#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/affinity/pin_record.hpp"
#include "pintick/topology/plan.hpp"

namespace pintick::os_detail {

// The places of a plan that is about to be applied.
std::vector<CpuSet> places_here(const Plan& plan);

}  // namespace pintick::os_detail

namespace pintick {

// Pins the calling thread, and restores its mask at the end of the scope. Destroy it on the same
// thread.
class ThreadPin {
 public:
  // Throws Error if the kernel does not grant exactly `cpus`.
  [[nodiscard("a temporary ThreadPin ends at once; give it a name")]] explicit ThreadPin(
      const CpuSet& cpus);
  // Also throws Error if the plan is for another machine or has no such thread.
  [[nodiscard("a temporary ThreadPin ends at once; give it a name")]] ThreadPin(const Plan& plan,
                                                                                int thread);
  ThreadPin(const ThreadPin&) = delete;
  ThreadPin& operator=(const ThreadPin&) = delete;
  ~ThreadPin() { os_detail::set_thread_cpus(saved_mask_); }

 private:
  CpuSet saved_mask_;
  os_detail::PinRecord record_;
};

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/affinity/thread_pin.ipp"
#endif
