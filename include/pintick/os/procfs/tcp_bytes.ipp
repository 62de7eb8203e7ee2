#pragma once

#include <dirent.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "pintick/base/parse.hpp"
#include "pintick/os/procfs/tcp_bytes.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

// The start of the kernel's tcp_info. The C library's copy ends before this count, the kernel's
// header clashes with the C library's, and both would add names such as `bind` to every program.
struct TcpInfo {
  static constexpr int level = 6;    // IPPROTO_TCP
  static constexpr int option = 11;  // TCP_INFO
  unsigned char earlier_fields[128];
  std::uint64_t bytes_received;
};

PINTICK_INLINE std::optional<std::uint64_t> tcp_bytes_received() {
  const int callers_errno = errno;
  // Not list_numeric_entries: the profiler calls this without a C++ runtime.
  DIR* descriptors = ::opendir("/proc/self/fd");
  bool known = descriptors != nullptr;
  std::uint64_t total = 0;
  while (const dirent* entry = descriptors != nullptr ? ::readdir(descriptors) : nullptr) {
    const std::int64_t descriptor = base_detail::parse_integer(entry->d_name).value_or(-1);
    TcpInfo info{};
    std::uint32_t size = sizeof info;
    if (::syscall(SYS_getsockopt, descriptor, TcpInfo::level, TcpInfo::option, &info, &size) != 0)
      continue;
    known = known && size == sizeof info;
    total += info.bytes_received;
  }
  if (descriptors != nullptr) ::closedir(descriptors);
  errno = callers_errno;
  if (!known) return std::nullopt;
  return total;
}

}  // namespace pintick::os_detail
PINTICK_DETAIL_END_UNTIMED
