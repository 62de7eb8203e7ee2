#pragma once

#include <unistd.h>
#include "pintick/base/parse.hpp"
#include "pintick/os/procfs/parse.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

inline void skip_tokens(std::string_view& input, int count) {
  for (; count > 0; --count) base_detail::consume_token(input);
}

// 0 for a token that is not an integer.
inline std::int64_t consume_column(std::string_view& input, int base = 10) {
  return base_detail::parse_integer(base_detail::consume_token(input), base).value_or(0);
}

inline double consume_clock_ticks(std::string_view& input) {
  return static_cast<double>(consume_column(input)) / static_cast<double>(::sysconf(_SC_CLK_TCK));
}

PINTICK_INLINE TaskStat parse_task_stat(std::string_view content) {
  // The name is in parentheses, and may itself hold spaces, newlines and parentheses.
  const auto open = content.find('(');
  const auto close = content.rfind(')');
  if (close == std::string_view::npos || close < open) return {};
  TaskStat stat{std::string(content.substr(open + 1, close - open - 1))};
  content.remove_prefix(close + 1);
  const std::string_view state = base_detail::consume_token(content);
  if (!state.empty()) stat.state = state.front();
  stat.is_running = stat.state == 'R';
  stat.parent_pid = static_cast<int>(consume_column(content));
  skip_tokens(content, 7);  // To field 12 of proc(5), majflt.
  stat.major_faults = static_cast<double>(consume_column(content));
  skip_tokens(content, 1);
  stat.cpu_seconds = consume_clock_ticks(content);
  stat.system_seconds = consume_clock_ticks(content);
  stat.cpu_seconds += stat.system_seconds;
  stat.children_seconds = consume_clock_ticks(content);
  stat.children_seconds += consume_clock_ticks(content);
  skip_tokens(content, 4);  // To field 22, starttime.
  stat.start_seconds = consume_clock_ticks(content);
  skip_tokens(content, 16);  // To field 39, processor.
  stat.last_cpu = static_cast<int>(consume_column(content));
  return stat;
}

PINTICK_INLINE TaskTimes parse_schedstat(std::string_view content) noexcept {
  return {1e-9 * static_cast<double>(consume_column(content)),
          1e-9 * static_cast<double>(consume_column(content))};
}

PINTICK_INLINE std::vector<MemoryMapping> parse_maps(std::string_view content) {
  std::vector<MemoryMapping> mappings;
  while (!content.empty()) {
    std::string_view line = base_detail::consume_until(content, '\n');
    const auto start = base_detail::parse_integer(base_detail::consume_until(line, '-'), 16);
    if (!start) continue;
    MemoryMapping& mapping = mappings.emplace_back();
    mapping.start = static_cast<std::uint64_t>(*start);
    mapping.end = static_cast<std::uint64_t>(consume_column(line, 16));
    const std::string_view permissions = base_detail::consume_token(line);
    mapping.is_shared_writable = permissions == "rw-s";
    mapping.is_executable = permissions.find('x') != std::string_view::npos;
    mapping.offset = static_cast<std::uint64_t>(consume_column(line, 16));
    skip_tokens(line, 1);  // The device.
    mapping.inode = static_cast<std::uint64_t>(consume_column(line));
    if (const auto path = line.find_first_not_of(' '); path != std::string_view::npos)
      mapping.path = line.substr(path);
  }
  return mappings;
}

PINTICK_INLINE bool is_mapped(const std::vector<MemoryMapping>& mappings,
                              std::string_view path_part) {
  for (const MemoryMapping& mapping : mappings) {
    if (mapping.path.find(path_part) != std::string::npos) return true;
  }
  return false;
}

PINTICK_INLINE std::vector<TcpSocket> parse_tcp_sockets(std::string_view content) {
  constexpr int listen_state = 0x0A;
  std::vector<TcpSocket> sockets;
  while (!content.empty()) {
    std::string_view line = base_detail::consume_until(content, '\n');
    if (!base_detail::consume_token(line).ends_with(':')) continue;  // The header.
    TcpSocket& socket = sockets.emplace_back();
    base_detail::consume_until(line, ':');
    socket.local_port = static_cast<int>(consume_column(line, 16));
    skip_tokens(line, 1);  // The remote address.
    socket.is_listening = consume_column(line, 16) == listen_state;
    skip_tokens(line, 5);  // The queues, timer, retransmissions, user and timeout.
    socket.inode = static_cast<std::uint64_t>(consume_column(line));
  }
  return sockets;
}

PINTICK_INLINE CpuStat parse_cpu_stat(std::string_view content, int cpu) {
  std::string_view line = base_detail::find_field(content, "cpu" + std::to_string(cpu) + ' ');
  CpuStat stat;
  for (int column = 0; column < 3; ++column) stat.busy += consume_clock_ticks(line);
  skip_tokens(line, 4);  // Idle, I/O wait, and hard and soft interrupts.
  stat.stolen = consume_clock_ticks(line);
  return stat;
}

PINTICK_INLINE std::string_view find_cpu_model(std::string_view content) noexcept {
  while (!content.empty()) {
    const std::string_view line = base_detail::consume_until(content, '\n');
    if (line.starts_with("model name") || line.starts_with("CPU part")) return line;
  }
  return {};
}

}  // namespace pintick::os_detail
PINTICK_DETAIL_END_UNTIMED
