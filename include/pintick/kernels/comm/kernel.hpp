#pragma once

#include <cstddef>

#include "pintick/base/config.hpp"
#include "pintick/kernels/comm/buffers.hpp"
#include "pintick/kernels/comm/kernel_info.hpp"
#include "pintick/mpi/communicator.hpp"

// A communication kernel is a small type over memory that it does not own:
//
//   static constexpr KernelInfo info;
//   static Footprint footprint(std::size_t bytes, int ranks);
//   explicit Kernel(const KernelSetting&);
//   void operator()();   one iteration, on every rank
//   bool check();        one iteration with a known payload; true if this rank's arrived intact
//   void start(MPI_Request*);   only if info.nonblocking: begins an iteration
namespace pintick::mpi {

// What a kernel is made from.
struct KernelSetting {
  MPI_Comm comm;
  std::size_t bytes;
  Buffers& buffers;  // At least the kernel's footprint.
  int window = 64;
  // For paired kernels. As in osu_mbw_mr, rank i of the first half sends to i + size / 2.
  int peer = (rank(comm) + size(comm) / 2) % size(comm);
};

}  // namespace pintick::mpi

namespace pintick::comm_detail {

// For a kernel with int_offsets.
void check_offset_limit(std::size_t bytes, int ranks);

// What every kernel keeps of its setting, in the types that MPI takes.
class KernelBase {
 public:
  explicit KernelBase(const mpi::KernelSetting& setting);

 protected:
  MPI_Comm comm_;
  int rank_;
  int ranks_;
  int peer_;
  std::size_t bytes_;
  int count_;
  mpi::MessagePool& send_;
  mpi::MessagePool& receive_;
};

}  // namespace pintick::comm_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/comm/kernel.ipp"
#endif
