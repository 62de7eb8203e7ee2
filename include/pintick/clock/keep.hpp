#pragma once

#include <type_traits>

#include "pintick/base/config.hpp"

namespace pintick {

// Makes the compiler compute `value`, and assume that all memory was read and changed.
template <class T>
[[gnu::always_inline]] inline void keep(const T& value) noexcept {
  // NOLINTNEXTLINE(bugprone-branch-clone): the constraints differ.
  if constexpr (std::is_integral_v<T> || std::is_pointer_v<T>) {
    __asm__ __volatile__("" : : "r"(value) : "memory");
  } else {
    __asm__ __volatile__("" : : "m"(value) : "memory");
  }
}

// The same for a variable, which also counts as changed. The compiler then cannot hoist work that
// depends on it out of a loop.
template <class T>
[[gnu::always_inline]] inline void keep(T& variable) noexcept {
  __asm__ __volatile__("" : : "r"(&variable) : "memory");
}

}  // namespace pintick
