#pragma once

#include "pintick/kernels/comm/collectives.hpp"

namespace pintick::mpi {

PINTICK_INLINE bool BarrierKernel::check() {
  (*this)();
  return true;
}

PINTICK_INLINE bool Bcast::check() {
  const comm_detail::Payload expected(0, 0, bytes_);
  char* const block = send_.peek(bytes_);
  rank_ == 0 ? expected.write(block) : expected.spoil(block);
  (*this)();
  return expected.matches(block);
}

PINTICK_INLINE Alltoallv::Alltoallv(const KernelSetting& setting)
    : Alltoall(setting), counts_(static_cast<std::size_t>(ranks_), count_) {
  comm_detail::check_offset_limit(bytes_, ranks_);
  for (int to = 0; to < ranks_; ++to) offsets_.push_back(to * count_);
}

}  // namespace pintick::mpi
