#pragma once

#include <dirent.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <algorithm>

#include "pintick/base/parse.hpp"
#include "pintick/base/read_file.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/cgroup/cgroup.hpp"
#include "pintick/os/procfs/proc.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

PINTICK_INLINE int this_task() { return static_cast<int>(::syscall(SYS_gettid)); }

PINTICK_INLINE std::string host_name() {
  char name[256] = {};
  ::gethostname(name, sizeof name - 1);
  return name;
}

PINTICK_INLINE std::string proc_directory(int pid) { return "/proc/" + std::to_string(pid); }

PINTICK_INLINE std::vector<int> list_numeric_entries(const std::string& directory) {
  std::vector<int> ids;
  if (DIR* entries = ::opendir(directory.c_str())) {
    while (const dirent* entry = ::readdir(entries)) {
      if (const auto id = base_detail::parse_integer(entry->d_name).value_or(0); id != 0)
        ids.push_back(static_cast<int>(id));
    }
    ::closedir(entries);
  }
  std::sort(ids.begin(), ids.end());
  return ids;
}

PINTICK_INLINE TaskStat read_task_stat(const std::string& task_directory) {
  return parse_task_stat(base_detail::read_file(task_directory + "/stat"));
}

PINTICK_INLINE TaskTimes read_task_times(const std::string& task_directory) {
  return parse_schedstat(base_detail::read_file(task_directory + "/schedstat"));
}

PINTICK_INLINE std::vector<MemoryMapping> read_maps(const std::string& task_directory) {
  return parse_maps(base_detail::read_file(task_directory + "/maps"));
}

PINTICK_INLINE std::vector<std::string> read_arguments(const std::string& task_directory) {
  std::vector<std::string> arguments =
      text::split(base_detail::read_file(task_directory + "/cmdline"), '\0');
  if (arguments.back().empty()) arguments.pop_back();
  return arguments;
}

PINTICK_INLINE int read_parent_pid(int pid) {
  return read_task_stat(proc_directory(pid)).parent_pid;
}

PINTICK_INLINE double own_wait_seconds() { return read_task_times("/proc/thread-self").waiting; }

PINTICK_INLINE rusage process_usage() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return usage;
}

PINTICK_INLINE double peak_memory_bytes() {
  return 1024 * base_detail::parse_field(base_detail::read_file("/proc/self/status"), "VmHWM:");
}

PINTICK_INLINE void wait_until_gone(int task) {
  while (::syscall(SYS_tgkill, ::getpid(), task, 0) == 0) ::syscall(SYS_sched_yield);
}

}  // namespace pintick::os_detail

namespace pintick {

PINTICK_INLINE double available_memory_bytes() {
  return std::min(
      1024 * base_detail::parse_field(base_detail::read_file("/proc/meminfo"), "MemAvailable:"),
      os_detail::Cgroup().memory_left());
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
