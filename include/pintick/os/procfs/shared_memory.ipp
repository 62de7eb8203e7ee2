#pragma once

#include <algorithm>
#include <vector>

#include "pintick/base/parse.hpp"
#include "pintick/base/read_file.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/os/procfs/shared_memory.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

PINTICK_INLINE void SharedMemory::look() {
  if (!read_status("/proc/self")) return;
  double bytes = 0;
  for (const MemoryMapping& segment : list_segments("/proc/self"))
    bytes += count_resident_bytes(segment.start, segment.end);
  record_resident_bytes(bytes);
}

PINTICK_INLINE bool SharedMemory::read_status(const std::string& process_directory) {
  const std::string status = base_detail::read_file(process_directory + "/status");
  const auto bytes = [&](const char* key) { return 1024 * base_detail::parse_field(status, key); };
  const double mapped = bytes("RssShmem:") + bytes("RssFile:");
  private_ = std::max(private_, bytes("RssAnon:"));
  mapped_ = std::max(mapped_, mapped);
  return mapped > 1.05 * mapped_when_counted_;
}

PINTICK_INLINE void SharedMemory::describe(double peak_bytes,
                                           records_detail::RankValues& metrics) const {
  metrics.private_bytes = std::max(private_, peak_bytes - mapped_);
  metrics.shared_bytes = shared_;
  metrics.shared_segment = segment_;
  metrics.file_bytes = std::max(0.0, mapped_ - shared_);
}

// Not a device, and not a persistent file, whose cached pages may be any process's.
inline bool is_shared_memory(const MemoryMapping& mapping) {
  const std::string& path = mapping.path;
  const bool is_device = path.starts_with("/dev/") && !path.starts_with("/dev/zero");
  return mapping.is_shared_writable &&
         (path.starts_with("/dev/shm/") || (path.ends_with("(deleted)") && !is_device));
}

PINTICK_INLINE std::vector<MemoryMapping> SharedMemory::list_segments(
    const std::string& process_directory) {
  // More than a host holds.
  constexpr std::uint64_t min_reservation_bytes = std::uint64_t{1} << 40;
  mapped_when_counted_ = mapped_;
  std::vector<MemoryMapping> segments;
  std::uint64_t longest = 0;
  for (const MemoryMapping& mapping : read_maps(process_directory)) {
    const std::uint64_t length = mapping.end - mapping.start;
    if (!is_shared_memory(mapping) || length >= min_reservation_bytes) continue;
    segments.push_back(mapping);
    const auto inode = static_cast<double>(mapping.inode);
    if (length > longest || (length == longest && inode < listed_segment_)) listed_segment_ = inode;
    longest = std::max(longest, length);
  }
  return segments;
}

PINTICK_INLINE void SharedMemory::record_resident_bytes(double bytes) {
  if (bytes < shared_) return;
  shared_ = bytes;
  segment_ = listed_segment_;
}

}  // namespace pintick::os_detail
PINTICK_DETAIL_END_UNTIMED
