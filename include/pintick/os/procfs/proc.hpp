#pragma once

#include <sys/resource.h>

#include <cstdint>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/os/procfs/parse.hpp"

// Reads the state of processes and threads from Linux.
namespace pintick::os_detail {

int this_task();

std::string host_name();

std::string proc_directory(int pid);

// The numeric entries of a directory such as /proc or /proc/self/task, in ascending order.
std::vector<int> list_numeric_entries(const std::string& directory);

// `task_directory` is such as /proc/PID or /proc/self/task/TID.
TaskStat read_task_stat(const std::string& task_directory);
TaskTimes read_task_times(const std::string& task_directory);
std::vector<MemoryMapping> read_maps(const std::string& task_directory);
std::vector<std::string> read_arguments(const std::string& task_directory);

// 0 if the process has ended.
int read_parent_pid(int pid);

// How long the calling thread has waited in a run queue.
double own_wait_seconds();

rusage process_usage();

inline std::uint64_t major_faults() {
  return static_cast<std::uint64_t>(process_usage().ru_majflt);
}

// Not ru_maxrss, which keeps the peak of whatever the process ran before exec.
double peak_memory_bytes();

// The kernel counts a thread for a moment after pthread_join has returned.
void wait_until_gone(int task);

}  // namespace pintick::os_detail

namespace pintick {

// The memory that this process could still get without swapping or passing its cgroup's limit.
double available_memory_bytes();

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/procfs/proc.ipp"
#endif
