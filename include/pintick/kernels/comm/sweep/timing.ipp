#pragma once

#include "pintick/kernels/comm/sweep/timing.hpp"

namespace pintick::comm_detail {

PINTICK_INLINE void wait_for_peer(MPI_Comm comm, int peer) {
  if (mpi::rank(comm) < peer) {
    MPI_Recv(nullptr, 0, MPI_BYTE, peer, 2, comm, MPI_STATUS_IGNORE);
  } else {
    MPI_Send(nullptr, 0, MPI_BYTE, peer, 2, comm);
  }
}

PINTICK_INLINE SampleTimes reduce(MPI_Comm comm, const mpi::KernelInfo& kernel, Reduction reduction,
                                  const LocalSample& sample, int this_rank, bool interrupted) {
  const double local[] = {sample.seconds, -sample.seconds, sample.cost,
                          sample.valid ? -1.0 : this_rank, interrupted ? 1.0 : 0.0};
  double maxima[5] = {};
  MPI_Reduce(local, maxima, 5, MPI_DOUBLE, MPI_MAX, 0, comm);
  SampleTimes times{maxima[0],    -maxima[1], maxima[0], maxima[2], static_cast<int>(maxima[3]),
                    maxima[4] > 0};
  if (reduction == Reduction::mean_of_ranks) {
    double sum = 0;
    MPI_Reduce(&sample.seconds, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, comm);
    const int timing_ranks = kernel.paired() ? mpi::size(comm) / 2 : mpi::size(comm);
    times.seconds = sum / timing_ranks;
  }
  if (kernel.nonblocking) {
    const bool mean = reduction == Reduction::mean_of_ranks;
    MPI_Reduce(sample.overlapped.data(), times.overlapped.data(), overlapped_parts, MPI_DOUBLE,
               mean ? MPI_SUM : MPI_MAX, 0, comm);
    for (double& seconds : times.overlapped) seconds /= mean ? mpi::size(comm) : 1;
  }
  return times;
}

}  // namespace pintick::comm_detail
