#pragma once

#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/os/cgroup/cgroup.hpp"
#include "pintick/os/procfs/cpu_times.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/records/result.hpp"
#include "pintick/records/thread_place.hpp"

namespace pintick::os_detail {

// Gathers what the kernel records about this process between construction and finish().
class Watch {
 public:
  Watch();

  // The placement holds the calling thread, then every other that took part.
  Evidence finish(std::vector<ThreadPlace>& placement) const;

 private:
  struct Task {
    int id = 0;
    TaskTimes times;
    double migrations = 0;

    static std::string directory(int task);
    static Task read(int task);
  };

  void add_task(int id, const CpuTimes& cpu_times, Evidence& evidence,
                std::vector<ThreadPlace>& placement) const;

  int caller_ = this_task();
  CpuTimes cpu_times_;
  Cgroup::Throttling throttling_ = Cgroup().throttling();
  rusage usage_ = process_usage();
  std::vector<Task> tasks_;
  double start_ = 0;
};

}  // namespace pintick::os_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/procfs/watch.ipp"
#endif
