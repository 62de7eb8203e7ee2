#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/os/procfs/parse.hpp"
#include "pintick/records/profile_metrics.hpp"

namespace pintick::os_detail {

// Pages that any process has touched, so that ranks which each fill a part all see the whole. It
// allocates nothing, since the profiler calls it inside the application.
inline double count_resident_bytes(std::uint64_t from, std::uint64_t to) noexcept {
  const auto page = static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
  unsigned char pages[2048];
  double bytes = 0;
  for (std::uint64_t count = 0; from < to; from += count * page) {
    count = std::min<std::uint64_t>(sizeof pages, (to - from) / page);
    if (::syscall(SYS_mincore, from, count * page, pages) != 0) break;
    for (std::uint64_t i = 0; i < count; ++i) bytes += (pages[i] & 1) * static_cast<double>(page);
  }
  return bytes;
}

// The part of a process's resident memory that the host's other ranks may hold too, at the highest
// that was sampled.
class SharedMemory {
 public:
  // Samples this process. Quick unless that part has grown.
  void look();

  // The steps of look(), for another process, which must count its resident bytes itself.
  // read_status returns whether the others are due.
  bool read_status(const std::string& process_directory);
  std::vector<MemoryMapping> list_segments(const std::string& process_directory);
  void record_resident_bytes(double bytes);

  // `peak_bytes` is the process's highest resident memory.
  void describe(double peak_bytes, records_detail::RankValues& metrics) const;

 private:
  double private_ = 0;
  double mapped_ = 0;
  double mapped_when_counted_ = 0;
  double shared_ = 0;
  double segment_ = 0;  // The inode of the longest, which identifies it across ranks.
  double listed_segment_ = 0;
};

}  // namespace pintick::os_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/procfs/shared_memory.ipp"
#endif
