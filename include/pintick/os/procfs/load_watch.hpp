#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/clock/monotonic_clock.hpp"
#include "pintick/os/procfs/cpu_times.hpp"
#include "pintick/records/load.hpp"

namespace pintick::os_detail {

// Watches every process of the host between construction and finish().
class LoadWatch {
 public:
  LoadWatch();

  records_detail::Load finish(const CpuSet& job_cpus, const std::vector<int>& job_pids) const;

 private:
  double start_ = clock_detail::wall_seconds();
  CpuTimes times_;
  double swapped_ = 0;
  std::vector<int> pids_;            // In ascending order.
  std::vector<double> cpu_seconds_;  // Of each of `pids_`.
};

}  // namespace pintick::os_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/procfs/load_watch.ipp"
#endif
