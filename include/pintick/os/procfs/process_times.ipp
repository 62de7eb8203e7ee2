#pragma once

#include <string>

#include "pintick/os/cgroup/cgroup.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/os/procfs/process_times.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

PINTICK_INLINE ProcessTimes ProcessTimes::read() {
  const rusage usage = process_usage();
  ProcessTimes times{seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime), 0,
                     Cgroup().throttling().seconds};
  for (const int task : list_numeric_entries("/proc/self/task"))
    times.waiting += read_task_times("/proc/self/task/" + std::to_string(task)).waiting;
  return times;
}

}  // namespace pintick::os_detail
PINTICK_DETAIL_END_UNTIMED
