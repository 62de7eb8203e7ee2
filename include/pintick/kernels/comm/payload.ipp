#pragma once

#include <cstring>

#include "pintick/kernels/comm/payload.hpp"

namespace pintick::comm_detail {

PINTICK_INLINE bool Payload::matches(const char* block) const {
  std::uint64_t difference = 0;
  std::size_t at = 0;
  for (std::uint64_t found = 0; at + 8 <= bytes_; at += 8) {
    std::memcpy(&found, block + at, 8);
    difference |= found ^ word(at);
  }
  const std::uint64_t last = word(at);
  return difference == 0 && std::memcmp(block + at, &last, bytes_ - at) == 0;
}

PINTICK_INLINE std::uint64_t Payload::word(std::size_t at) const {
  const std::uint64_t mixed = (seed_ * 0xBF58476D1CE4E5B9ULL + at) * 0x9E3779B97F4A7C15ULL;
  return mixed ^ (mixed >> 48);
}

PINTICK_INLINE void Payload::fill(char* block, std::uint64_t flip) const {
  std::size_t at = 0;
  for (; at + 8 <= bytes_; at += 8) {
    const std::uint64_t value = word(at) ^ flip;
    std::memcpy(block + at, &value, 8);
  }
  const std::uint64_t last = word(at) ^ flip;
  std::memcpy(block + at, &last, bytes_ - at);
}

}  // namespace pintick::comm_detail
