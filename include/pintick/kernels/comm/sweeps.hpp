#pragma once

#include <vector>

#include "pintick/kernels/comm/point_to_point.hpp"
#include "pintick/kernels/comm/sweep/options.hpp"
#include "pintick/kernels/comm/sweep/rank_groups.hpp"
#include "pintick/kernels/comm/sweep/run.hpp"
#include "pintick/kernels/comm/sweep/timing.hpp"
#include "pintick/mpi/communicator.hpp"
#include "pintick/records/report.hpp"

// Each of these is collective, works on a private copy of the communicator, and gives its report to
// rank 0. The Scheduler interleaves the points, and each has a Result in the report's measurements.
// They throw AgreedError on every rank for options, counts or sizes that cannot work.
// Pass the report to diagnose_curves for findings about the shape of its curves.
namespace pintick::mpi {

// A paired kernel runs between two ranks while the rest sleep; any other runs on all ranks.
template <class Kernel>
Report sweep_sizes(MPI_Comm comm, const SweepOptions& options = {}) {
  return comm_detail::run_sweep(comm, comm_detail::AnyKernel::of<Kernel>(), options,
                                comm_detail::SweepOver::sizes, {});
}

// On 2, 4, 8... ranks and on all, unless counts are given. The first come from different hosts.
template <class Kernel>
Report sweep_ranks(MPI_Comm comm, const SweepOptions& options = {},
                   const std::vector<int>& counts = {}) {
  static_assert(!Kernel::info.paired(), "sweep a paired kernel with sweep_pairs");
  return comm_detail::run_sweep(comm, comm_detail::AnyKernel::of<Kernel>(), options,
                                comm_detail::SweepOver::ranks, counts);
}

// The total rate of 1, 2, 4... pairs between the first two hosts, or within the only one.
template <class Kernel = Multipair>
Report sweep_pairs(MPI_Comm comm, const SweepOptions& options = {},
                   const std::vector<int>& counts = {}) {
  static_assert(Kernel::info.paired(), "sweep a collective kernel with sweep_ranks");
  return comm_detail::run_sweep(comm, comm_detail::AnyKernel::of<Kernel>(), options,
                                comm_detail::SweepOver::pairs, counts);
}

}  // namespace pintick::mpi
