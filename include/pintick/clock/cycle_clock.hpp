#pragma once

#include <cstdint>
#include <ctime>
#include <string>
#include <utility>

#include "pintick/base/config.hpp"
#include "pintick/clock/monotonic_clock.hpp"

namespace pintick {
namespace clock_detail {

// counter_source is the kernel's name for the counter as a clock source.
#if defined(__x86_64__)
inline constexpr const char* counter_source = "tsc";
inline std::int64_t read_counter() noexcept {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  __asm__ __volatile__("rdtsc" : "=a"(low), "=d"(high));
  return static_cast<std::int64_t>(high << 32 | low);
}
inline void fence() noexcept { __asm__ __volatile__("lfence" ::: "memory"); }
#elif defined(__aarch64__)
inline constexpr const char* counter_source = "arch_sys_counter";
inline std::int64_t read_counter() noexcept {
  std::int64_t ticks = 0;
  __asm__ __volatile__("mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
}
inline void fence() noexcept { __asm__ __volatile__("isb" ::: "memory"); }
#else
inline constexpr const char* counter_source = "a counter that pintick can read";
inline std::int64_t read_counter() noexcept { return 0; }
inline void fence() noexcept {}
#endif

inline std::int64_t read_counter_fenced() noexcept {
  fence();
  const std::int64_t ticks = read_counter();
  fence();
  return ticks;
}

// The counter and the kernel's clock at one instant. Of several attempts the quickest is kept, so
// that an interrupt in one does no harm.
struct CounterReading {
  std::int64_t ticks = 0;
  std::int64_t nanoseconds = 0;

  static CounterReading take() noexcept {
    CounterReading best;
    std::int64_t narrowest = INT64_MAX;
    for (int attempt = 0; attempt < 16; ++attempt) {
      timespec time{};
      const std::int64_t before = read_counter_fenced();
      clock_gettime(CLOCK_MONOTONIC, &time);
      const std::int64_t width = read_counter_fenced() - before;
      if (width < narrowest) {
        narrowest = width;
        best = {before + width / 2, std::int64_t{time.tv_sec} * 1000000000 + time.tv_nsec};
      }
    }
    return best;
  }

  double seconds_per_tick_since(const CounterReading& earlier) const noexcept {
    return 1e-9 * static_cast<double>(nanoseconds - earlier.nanoseconds) /
           static_cast<double>(ticks - earlier.ticks);
  }
};

std::string kernel_clock_source();

struct Counter {
  bool trusted = false;
  double seconds_per_tick = 1e-9;
  std::string note;

  // The kernel checks that all CPUs' counters agree, and picks another source when they do not.
  explicit Counter(const std::string& clock_source);

  static const Counter& of_this_machine();
};

}  // namespace clock_detail

// The processor's constant-rate counter, fenced so that work cannot move across a read. The first
// one that a process makes takes 2 ms to calibrate. Where the kernel does not use the counter as
// its own clock source, it reads MonotonicClock instead.
class CycleClock {
 public:
  CycleClock() : CycleClock(clock_detail::Counter::of_this_machine()) {}
  explicit CycleClock(clock_detail::Counter counter) : counter_(std::move(counter)) {}

  std::int64_t now() const noexcept {
    return counter_.trusted ? clock_detail::read_counter_fenced() : MonotonicClock{}.now();
  }
  double seconds_per_tick() const noexcept { return counter_.seconds_per_tick; }
  // False if it reads MonotonicClock. note() then says why.
  bool uses_counter() const noexcept { return counter_.trusted; }
  const char* name() const noexcept { return counter_.trusted ? "cycle" : "monotonic"; }
  const std::string& note() const noexcept { return counter_.note; }

 private:
  clock_detail::Counter counter_;
};

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/clock/cycle_clock.ipp"
#endif
