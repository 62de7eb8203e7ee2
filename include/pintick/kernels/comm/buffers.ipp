#pragma once

#include <algorithm>
#include <cstring>

#include "pintick/kernels/comm/buffers.hpp"

namespace pintick::mpi {

PINTICK_INLINE MessagePool::MessagePool(std::size_t largest, std::size_t rotating_bytes)
    : capacity_(capacity_for(largest, rotating_bytes)),
      rotating_(rotating_bytes > 0),
      memory_(static_cast<char*>(::operator new(capacity_, page))) {
  // As a float or a double this is an ordinary number, so that arithmetic runs at full speed.
  std::memset(memory_.get(), 0x3F, capacity_);
}

PINTICK_INLINE std::size_t MessagePool::capacity_for(std::size_t largest,
                                                     std::size_t rotating_bytes) {
  return rotating_bytes ? std::max(rotating_bytes, 2 * padded(largest)) : padded(largest);
}

}  // namespace pintick::mpi
