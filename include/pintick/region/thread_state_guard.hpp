#pragma once

#include <pthread.h>

#include <cerrno>
#include <cfenv>
#include <clocale>
#include <csignal>

#include "pintick/base/config.hpp"

namespace pintick::region_detail {

// The part of ThreadStateGuard that needs only the C library, and so suits the profiler's hooks.
class IoStateGuard {
 public:
  IoStateGuard() noexcept;
  IoStateGuard(const IoStateGuard&) = delete;
  IoStateGuard& operator=(const IoStateGuard&) = delete;

  ~IoStateGuard();

 private:
  // Raised by a write to a closed pipe or past `ulimit -f`. Blocked, they leave only the error.
  static constexpr int write_signals[] = {SIGPIPE, SIGXFSZ};

  static void discard(int number) noexcept;

  int errno_ = errno;
  int cancellation_ = 0;
  locale_t plain_locale_ = ::newlocale(LC_ALL_MASK, "C", nullptr);
  locale_t locale_ = nullptr;
  sigset_t mask_{};
  sigset_t pending_{};
};

// Reports are made on the application's threads. While this guard lives, nothing that the
// application has set on the thread can stop the report, and afterwards all is as it was.
class ThreadStateGuard : IoStateGuard {
 public:
  [[nodiscard]] ThreadStateGuard() noexcept;
  ~ThreadStateGuard();

 private:
  std::fenv_t floating_point_{};
};

}  // namespace pintick::region_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/region/thread_state_guard.ipp"
#endif
