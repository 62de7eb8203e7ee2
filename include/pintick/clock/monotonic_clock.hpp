#pragma once

#include <cstdint>
#include <ctime>

#include "pintick/base/config.hpp"

namespace pintick {
namespace clock_detail {

inline std::int64_t nanoseconds(clockid_t id) noexcept {
  timespec time{};
  clock_gettime(id, &time);
  return std::int64_t{time.tv_sec} * 1000000000 + time.tv_nsec;
}

inline double wall_seconds() noexcept {
  return 1e-9 * static_cast<double>(nanoseconds(CLOCK_MONOTONIC));
}

}  // namespace clock_detail

// Elapsed time from the kernel's CLOCK_MONOTONIC, in nanoseconds.
struct MonotonicClock {
  std::int64_t now() const noexcept { return clock_detail::nanoseconds(CLOCK_MONOTONIC); }
  double seconds_per_tick() const noexcept { return 1e-9; }
  const char* name() const noexcept { return "monotonic"; }
};

}  // namespace pintick
