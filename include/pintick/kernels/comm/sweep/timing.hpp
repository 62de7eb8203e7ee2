#pragma once

#include <algorithm>
#include <cstddef>

#include "pintick/base/config.hpp"
#include "pintick/clock/stopwatch.hpp"
#include "pintick/kernels/comm/buffers.hpp"
#include "pintick/kernels/comm/kernel.hpp"
#include "pintick/kernels/comm/sweep/options.hpp"
#include "pintick/kernels/comm/sweep/overlap.hpp"
#include "pintick/kernels/comm/sweep/sample.hpp"
#include "pintick/measure/sync.hpp"
#include "pintick/mpi/communicator.hpp"

namespace pintick::comm_detail {

// The rank that sends first starts its clock only once its peer is there.
void wait_for_peer(MPI_Comm comm, int peer);

// These two return the seconds that all iterations took on this rank.
template <class Kernel>
double time_back_to_back(Kernel& kernel, int iterations) {
  const Stopwatch<> watch;
  for (int i = 0; i < iterations; ++i) kernel();
  return watch.seconds();
}

template <class Kernel>
double time_one_by_one(Kernel& kernel, int iterations, MPI_Comm comm) {
  double total = 0;
  for (int i = 0; i < iterations; ++i) {
    MPI_Barrier(comm);
    total += time_back_to_back(kernel, 1);
  }
  return total;
}

// What one rank saw in a sample, per iteration.
struct LocalSample {
  double seconds = 0;
  double cost = 0;
  bool valid = true;
  OverlappedTimes overlapped{};
};

template <class Kernel>
LocalSample take_sample(MPI_Comm comm, mpi::Buffers& buffers, const SampleRequest& request) {
  static_assert(!(Kernel::info.paired() && Kernel::info.nonblocking),
                "overlap is measured only for a kernel with Timing::between_syncs");
  const mpi::KernelSetting setting{comm, request.bytes, buffers, request.window};
  Kernel kernel(setting);
  LocalSample sample;
  if (request.validate) sample.valid = kernel.check();

  if constexpr (Kernel::info.paired()) {
    time_back_to_back(kernel, request.warmup);
    if (mpi::size(comm) > 2) MPI_Barrier(comm);
    wait_for_peer(comm, setting.peer);
    sample.cost = time_back_to_back(kernel, request.iterations);
    // A receiver's time includes waiting for its sender to start.
    sample.seconds = mpi::rank(comm) < setting.peer ? sample.cost : 0;
  } else {
    time_one_by_one(kernel, request.warmup, comm);
    // Ranks leave a barrier as unevenly as they came to it, and the request reached them unevenly.
    MPI_Barrier(comm);
    const Stopwatch<> watch;
    sample.seconds = time_one_by_one(kernel, request.iterations, comm);
    if constexpr (Kernel::info.nonblocking) {
      sample.overlapped =
          time_overlapped(kernel, comm, request, sample.seconds / std::max(request.iterations, 1));
    }
    sample.cost = watch.seconds();
    // Otherwise a rank that is done would send its result into the others' last iteration.
    MPI_Barrier(comm);
  }
  sample.seconds /= std::max(request.iterations, 1);
  sample.cost /= std::max(request.iterations, 1);
  return sample;
}

// OSU gives the mean over the ranks for a collective. Pairs count as their slowest, which cannot
// overstate their total rate.
inline Reduction reduction_of(const mpi::KernelInfo& kernel, const mpi::SweepOptions& options) {
  return options.reduction.value_or(kernel.paired() ? Reduction::slowest_rank
                                                    : Reduction::mean_of_ranks);
}

// Valid on rank 0.
SampleTimes reduce(MPI_Comm comm, const mpi::KernelInfo& kernel, Reduction reduction,
                   const LocalSample& sample, int this_rank, bool interrupted);

// A kernel without its type, so that the sweep is compiled once. No call through these pointers
// is inside a timed span.
struct AnyKernel {
  mpi::KernelInfo info;
  mpi::Footprint (*footprint)(std::size_t, int);
  LocalSample (*take_sample)(MPI_Comm, mpi::Buffers&, const SampleRequest&);

  template <class Kernel>
  static AnyKernel of() {
    return {Kernel::info, &Kernel::footprint, &comm_detail::take_sample<Kernel>};
  }
};

}  // namespace pintick::comm_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/comm/sweep/timing.ipp"
#endif
