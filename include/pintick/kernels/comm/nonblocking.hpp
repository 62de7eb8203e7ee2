#pragma once

#include "pintick/kernels/comm/collectives.hpp"
#include "pintick/kernels/comm/kernel.hpp"
#include "pintick/mpi/communicator.hpp"

// An iteration of these starts the collective and waits for it at once. A sweep also times them
// with computation in between, which gives their overlap.
namespace pintick {
namespace comm_detail {

constexpr mpi::KernelInfo nonblocking_form(mpi::KernelInfo blocking, const char* name) {
  blocking.name = name;
  blocking.nonblocking = true;
  return blocking;
}

template <class Kernel>
void start_and_wait(Kernel& kernel) {
  MPI_Request request = MPI_REQUEST_NULL;
  kernel.start(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

}  // namespace comm_detail

namespace mpi {

// MPI_Iallreduce of a sum of floats or doubles.
template <class T = float>
class Iallreduce : public comm_detail::SumBase<T> {
  using Base = comm_detail::SumBase<T>;

 public:
  static constexpr KernelInfo info =
      comm_detail::nonblocking_form(Allreduce<T>::info, "iallreduce");
  using Base::Base;

  void start(MPI_Request* request) {
    MPI_Iallreduce(this->send_.template next<T>(this->values()),
                   this->receive_.template next<T>(this->values()),
                   static_cast<int>(this->values()), Base::type(), MPI_SUM, this->comm_, request);
  }
  void operator()() { comm_detail::start_and_wait(*this); }
  bool check() { return this->gets_sums(*this, 0, this->values()); }
};

// MPI_Ialltoall. The size is what one rank sends to each other.
class Ialltoall : public Alltoall {
 public:
  static constexpr KernelInfo info = comm_detail::nonblocking_form(Alltoall::info, "ialltoall");
  explicit Ialltoall(const KernelSetting& setting) : Alltoall(setting) {}

  void start(MPI_Request* request) {
    MPI_Ialltoall(next_out(), count_, MPI_BYTE, next_in(), count_, MPI_BYTE, comm_, request);
  }
  void operator()() { comm_detail::start_and_wait(*this); }
  bool check() { return gets_blocks(*this); }
};

}  // namespace mpi
}  // namespace pintick
