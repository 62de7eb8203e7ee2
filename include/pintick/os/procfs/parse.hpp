#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>
#include "pintick/base/config.hpp"

// Turns the text of /proc files into records. Files of "key: value" lines need only find_field.
namespace pintick::os_detail {

// The "stat" file of a process or thread. The defaults stand for a task that has ended.
struct TaskStat {
  std::string name{};
  bool is_running = false;
  int parent_pid = 0;
  double cpu_seconds = 0;
  int last_cpu = -1;
  char state = 'X';             // As proc(5) gives it.
  double system_seconds = 0;    // Part of cpu_seconds.
  double children_seconds = 0;  // The CPU time of the children that it has waited for.
  double major_faults = 0;
  double start_seconds = 0;  // Since boot.
};

TaskStat parse_task_stat(std::string_view content);

// The "schedstat" file, in seconds.
struct TaskTimes {
  double running = 0;
  double waiting = 0;  // Runnable, while another task had the CPU.
};

TaskTimes parse_schedstat(std::string_view content) noexcept;

// A line of the "maps" file.
struct MemoryMapping {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  bool is_shared_writable = false;
  std::uint64_t inode = 0;
  std::string path{};  // Ends with " (deleted)" if the file is unlinked.
  bool is_executable = false;
  std::uint64_t offset = 0;  // In the file.
};

// Omits mappings in the kernel's half of the address space, such as [vsyscall].
std::vector<MemoryMapping> parse_maps(std::string_view content);

// Whether the path of any mapping contains `path_part`.
bool is_mapped(const std::vector<MemoryMapping>& mappings, std::string_view path_part);

// A line of the "net/tcp" or "net/tcp6" file.
struct TcpSocket {
  int local_port = 0;
  bool is_listening = false;
  std::uint64_t inode = 0;
};

std::vector<TcpSocket> parse_tcp_sockets(std::string_view content);

// A CPU's line of /proc/stat, in seconds since boot.
struct CpuStat {
  double busy = 0;  // User, nice and system time.
  double stolen = 0;
};

// Zeros for a CPU that is offline.
CpuStat parse_cpu_stat(std::string_view content, int cpu);

// The line of /proc/cpuinfo that names the first CPU's model, or an empty one.
std::string_view find_cpu_model(std::string_view content) noexcept;

}  // namespace pintick::os_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/procfs/parse.ipp"
#endif
