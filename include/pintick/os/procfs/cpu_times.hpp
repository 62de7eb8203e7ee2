#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/base/read_file.hpp"

namespace pintick::os_detail {

// Each CPU's seconds since boot, from the text of /proc/stat.
class CpuTimes {
 public:
  explicit CpuTimes(std::string proc_stat = base_detail::read_file("/proc/stat"));

  // User, nice and system time.
  double busy(int cpu) const;
  double stolen(int cpu) const;

 private:
  std::string text_;
};

}  // namespace pintick::os_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/procfs/cpu_times.ipp"
#endif
