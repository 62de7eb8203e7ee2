#include "mpi/kernel_table.hpp"

#include <complex>
#include <optional>
#include <string>

#include "pintick/kernels/comm/collectives.hpp"
#include "pintick/kernels/comm/halo.hpp"
#include "pintick/kernels/comm/nonblocking.hpp"
#include "pintick/kernels/comm/plane_wave.hpp"
#include "pintick/kernels/comm/sweeps.hpp"
#include "pintick/kernels/omp/dgemm.hpp"
#include "pintick/kernels/omp/gemm.hpp"
#include "pintick/measure/loop.hpp"
#include "pintick/mpi/collective.hpp"
#include "pintick/mpi/global_start.hpp"

namespace pintick::cli {
namespace {

// The products of mpi::PlaneWave, on the OpenMP team.
struct TeamProduct {
  void operator()(int m, int n, int k, const double* a, const double* b, double* c) const {
    omp::dgemm(m, n, k, 1, a, m, b, k, 0, c, m);
  }
  template <class Scalar>
  void operator()(Op op_a, int m, int n, int k, const Scalar* a, const Scalar* b, Scalar* c) const {
    omp::gemm(op_a, Op::none, m, n, k, 1, a, op_a == Op::none ? m : k, b, k, 0, c, m);
  }
};

using RealPlaneWave = mpi::PlaneWave<TeamProduct>;
using ComplexPlaneWave = mpi::PlaneWave<TeamProduct, 64, std::complex<double>>;

// Runs the kernel from a common instant, which shows who is last.
template <class Kernel>
Result measure_arrivals(std::size_t bytes) {
  std::optional<mpi::Buffers> buffers;
  mpi::agree(MPI_COMM_WORLD,
             [&] { buffers.emplace(Kernel::footprint(bytes, mpi::size(MPI_COMM_WORLD))); });
  Kernel kernel({MPI_COMM_WORLD, bytes, *buffers});
  Loop loop{MonotonicClock{}, mpi::GlobalStart{MPI_COMM_WORLD}, ForSamples{500, 0.25}};
  return loop.run(std::string(Kernel::info.name) + " from a global start", kernel);
}

void add_arrivals(Report& report, const Result& result) {
  // Ranks that share a core can never start together, and the sweep has said so already.
  if (result.time.samples == 0) return;
  // First, where scripts look for it, before the sweep's points.
  report.measurements.insert(report.measurements.begin(), result);
  report.add_new(result.findings);
}

template <class Kernel>
Report sweep_kernel(const SweepRequest& request) {
  const mpi::SweepOptions& options = request.options;
  Report report;
  if (!request.over_counts) {
    report = mpi::sweep_sizes<Kernel>(MPI_COMM_WORLD, options);
  } else if constexpr (Kernel::info.paired()) {
    report = mpi::sweep_pairs<Kernel>(MPI_COMM_WORLD, options, request.counts);
  } else {
    report = mpi::sweep_ranks<Kernel>(MPI_COMM_WORLD, options, request.counts);
  }
  if constexpr (!Kernel::info.paired()) {
    if (mpi::broadcast(MPI_COMM_WORLD, request.arrivals && !options.interrupted())) {
      const std::size_t bytes = options.sizes.empty() ? Kernel::info.smallest : options.sizes[0];
      add_arrivals(report, measure_arrivals<Kernel>(bytes));
    }
  }
  return report;
}

Report sweep_plane_wave(const SweepRequest& request) {
  return request.is_complex ? sweep_kernel<ComplexPlaneWave>(request)
                            : sweep_kernel<RealPlaneWave>(request);
}

template <class Kernel>
constexpr KernelEntry entry{Kernel::info, sweep_kernel<Kernel>};

constexpr KernelEntry kernel_table[] = {
    entry<mpi::Latency>,       entry<mpi::Bandwidth>,
    entry<mpi::Bibandwidth>,   entry<mpi::Multipair>,
    entry<mpi::BarrierKernel>, entry<mpi::Allreduce<>>,
    entry<mpi::Reduce<>>,      entry<mpi::ReduceScatter<>>,
    entry<mpi::Bcast>,         entry<mpi::Allgather>,
    entry<mpi::Alltoall>,      entry<mpi::Alltoallv>,
    entry<mpi::Iallreduce<>>,  entry<mpi::Ialltoall>,
    entry<mpi::Halo<>>,        {RealPlaneWave::info, sweep_plane_wave}};

}  // namespace

const KernelEntry& find_kernel(std::string_view name) {
  for (const KernelEntry& kernel : kernel_table) {
    if (kernel.info.name == name) return kernel;
  }
  throw Error("no communication kernel is called " + std::string(name));
}

}  // namespace pintick::cli
