#pragma once

#include "pintick/base/config.hpp"

namespace pintick::region_detail {

// A value that one thread writes and a report may read at any time. Updates are a plain load and
// store, with no locked instruction, and stay cheap in an unoptimised build.
template <class T>
class Published {
 public:
  constexpr Published(T value = T{}) : value_(value) {}
  Published(const Published&) = delete;
  Published& operator=(const Published&) = delete;

  [[gnu::always_inline]] T get() const noexcept {
    T value;
    __atomic_load(&value_, &value, __ATOMIC_ACQUIRE);
    return value;
  }
  [[gnu::always_inline]] void set(T value) noexcept {
    __atomic_store(&value_, &value, __ATOMIC_RELEASE);
  }
  // Only for the writing thread.
  [[gnu::always_inline]] T own() const noexcept { return value_; }
  [[gnu::always_inline]] void add(T amount) noexcept { set(value_ + amount); }

  // For the few values that several threads compete to set.
  bool replace(T expected, T desired) noexcept {
    return __atomic_compare_exchange(&value_, &expected, &desired, false, __ATOMIC_ACQ_REL,
                                     __ATOMIC_ACQUIRE);
  }

 private:
  T value_;
};

}  // namespace pintick::region_detail
