#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/read_file.hpp"

namespace pintick::os_detail {

// The limits that control groups, v1 or v2, put on a process, by default this one.
class Cgroup {
 public:
  struct Throttling {
    double seconds = 0;
    std::uint64_t periods = 0;
  };

  struct Quota {
    double cpus = 0;      // 0 without a quota.
    std::string group{};  // Tells groups apart, even from inside different containers.
  };

  explicit Cgroup(std::string membership = base_detail::read_file("/proc/self/cgroup"),
                  std::string mount = "/sys/fs/cgroup");

  // How long a CPU quota has stopped the group.
  Throttling throttling() const;

  // The tightest CPU quota of the group and its ancestors.
  Quota quota() const;

  // Bytes below the limit, or `unbounded` without one. The kernel can reclaim the page cache, so
  // only anonymous memory counts as used.
  double memory_left() const;

 private:
  // The directories of the group and its ancestors. Any may have a limit, and only that group
  // counts the throttling that it causes.
  std::vector<std::string> list_directories(const std::string& controller) const;

  std::string membership_;
  std::string mount_;
};

}  // namespace pintick::os_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/cgroup/cgroup.ipp"
#endif
