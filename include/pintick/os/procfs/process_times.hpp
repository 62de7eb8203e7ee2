#pragma once

#include <sys/time.h>
#include "pintick/base/config.hpp"

namespace pintick::os_detail {

inline double seconds_of(const timeval& time) {
  return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
}

// How long this process has run so far, and been kept from running. Summed over its threads.
struct ProcessTimes {
  double running = 0;
  double waiting = 0;  // For a CPU. The kernel forgets it for threads that have ended.
  double throttled = 0;

  static ProcessTimes read();
};

}  // namespace pintick::os_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/procfs/process_times.ipp"
#endif
