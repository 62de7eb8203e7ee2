#pragma once

#include <ctime>

#include "pintick/region/thread_state_guard.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::region_detail {

PINTICK_INLINE IoStateGuard::IoStateGuard() noexcept {
  ::pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation_);
  if (plain_locale_ != nullptr) locale_ = ::uselocale(plain_locale_);
  sigset_t blocked;
  sigemptyset(&blocked);
  for (const int number : write_signals) sigaddset(&blocked, number);
  ::pthread_sigmask(SIG_BLOCK, &blocked, &mask_);
  ::sigpending(&pending_);
}

PINTICK_INLINE IoStateGuard::~IoStateGuard() {
  for (const int number : write_signals) {
    if (sigismember(&pending_, number) == 0) discard(number);
  }
  ::pthread_sigmask(SIG_SETMASK, &mask_, nullptr);
  if (plain_locale_ != nullptr) {
    ::uselocale(locale_);
    ::freelocale(plain_locale_);
  }
  ::pthread_setcancelstate(cancellation_, nullptr);
  errno = errno_;
}

PINTICK_INLINE void IoStateGuard::discard(int number) noexcept {
  sigset_t one;
  sigemptyset(&one);
  sigaddset(&one, number);
  const timespec at_once{};
  ::sigtimedwait(&one, nullptr, &at_once);
}

PINTICK_INLINE ThreadStateGuard::ThreadStateGuard() noexcept {
  // Fortran codes are often built to trap on 0/0, and print the flags that are set when they
  // stop.
  std::feholdexcept(&floating_point_);
  std::fesetround(FE_TONEAREST);
}

PINTICK_INLINE ThreadStateGuard::~ThreadStateGuard() { std::fesetenv(&floating_point_); }

}  // namespace pintick::region_detail
PINTICK_DETAIL_END_UNTIMED
