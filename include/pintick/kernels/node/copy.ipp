#pragma once

#include "pintick/kernels/node/copy.hpp"
#include "pintick/kernels/node/validation.hpp"

namespace pintick::kernels {

PINTICK_INLINE Copy::Copy(std::size_t bytes) : from_{bytes}, to_{bytes} {
  for (std::size_t i = 0; i < bytes; ++i) from()[i] = static_cast<unsigned char>(i % 251 + 1);
  std::memset(to(), 0, bytes);
}

PINTICK_INLINE Findings Copy::check() const {
  std::size_t error_count = 0;
  if (std::memcmp(to(), from(), to_.bytes()) != 0) {
    for (std::size_t i = 0; i < to_.bytes(); ++i) error_count += to()[i] != from()[i] ? 1 : 0;
  }
  return node_detail::make_validation_findings("copy", error_count, to_.bytes(), "bytes");
}

}  // namespace pintick::kernels
