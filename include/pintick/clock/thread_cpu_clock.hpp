#pragma once

#include <cstdint>

#include "pintick/clock/monotonic_clock.hpp"

namespace pintick {

// The CPU time of the calling thread, in nanoseconds. It stands still while the thread waits.
struct ThreadCpuClock {
  std::int64_t now() const noexcept { return clock_detail::nanoseconds(CLOCK_THREAD_CPUTIME_ID); }
  double seconds_per_tick() const noexcept { return 1e-9; }
  const char* name() const noexcept { return "thread CPU"; }
};

}  // namespace pintick
