#pragma once

#include <climits>
#include <string>

#include "pintick/base/error.hpp"
#include "pintick/base/units.hpp"
#include "pintick/kernels/comm/kernel.hpp"
#include "pintick/kernels/comm/payload.hpp"

namespace pintick::comm_detail {

PINTICK_INLINE void check_offset_limit(std::size_t bytes, int ranks) {
  const auto max_bytes = static_cast<std::size_t>(INT_MAX / (ranks > 1 ? ranks - 1 : 1));
  if (bytes <= max_bytes) return;
  throw Error("blocks of " + text::bytes(static_cast<double>(bytes)) + " for " +
              std::to_string(ranks) + " ranks are past MPI's offset limit of 2147483647 bytes; " +
              "ask for at most " + std::to_string(max_bytes) + " bytes, or use alltoall");
}

PINTICK_INLINE KernelBase::KernelBase(const mpi::KernelSetting& setting)
    : comm_(setting.comm),
      rank_(mpi::rank(comm_)),
      ranks_(mpi::size(comm_)),
      peer_(setting.peer),
      bytes_(setting.bytes),
      count_(static_cast<int>(bytes_)),
      send_(setting.buffers.send),
      receive_(setting.buffers.receive) {}

}  // namespace pintick::comm_detail
