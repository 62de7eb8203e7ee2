#pragma once

#include <bit>
#include <cstdint>

#include "pintick/base/config.hpp"

// Under -ffast-math the compiler assumes that NaN and infinity never occur: std::isfinite is always
// true, and a NaN may compare equal to anything. The library is compiled with its user's flags, so
// it uses these instead. They mean the same under all flags, since one program may mix them.
namespace pintick::base_detail {

// Where a search for a minimum starts, or a limit that is never reached. It can be multiplied by
// any count without overflow.
inline constexpr double unbounded = 1e100;

// The empty asm keeps the compiler from knowing that the integer is a double's bits.
inline std::uint64_t opaque(std::uint64_t bits) {
  __asm__("" : "+r"(bits));
  return bits;
}

// Without the sign, finite values lie below infinity and NaNs above it.
inline constexpr std::uint64_t infinity_bits = 0x7FF0000000000000;
inline std::uint64_t magnitude_bits(double value) {
  return opaque(std::bit_cast<std::uint64_t>(value)) << 1 >> 1;
}

inline bool is_finite(double value) { return magnitude_bits(value) < infinity_bits; }
inline bool is_nan(double value) { return magnitude_bits(value) > infinity_bits; }
inline bool is_positive(double value) { return is_finite(value) && value > 0; }

// For checking a kernel's result, where a NaN must never pass.
inline bool is_exactly(double actual, double expected) {
  return is_finite(actual) && actual == expected;
}

inline double not_a_number() { return std::bit_cast<double>(opaque(0x7FF8000000000000)); }

}  // namespace pintick::base_detail
