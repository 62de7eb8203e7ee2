#pragma once

#include "pintick/kernels/comm/point_to_point.hpp"

namespace pintick::mpi {

PINTICK_INLINE bool Latency::check() {
  const comm_detail::Payload expected(peer_, rank_, bytes_);
  char* const arrived = receive_.peek(bytes_);
  comm_detail::Payload(rank_, peer_, bytes_).write(send_.peek(bytes_));
  expected.spoil(arrived);
  (*this)();
  return expected.matches(arrived);
}

}  // namespace pintick::mpi
