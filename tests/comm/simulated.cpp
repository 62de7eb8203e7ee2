// Prints the JSON report of the scenario that its argument names. simgrid.sh runs it.
#include <cstdio>
#include <string>

#include "pintick/kernels/comm/collectives.hpp"
#include "pintick/kernels/comm/nonblocking.hpp"
#include "pintick/kernels/comm/sweeps.hpp"
#include "pintick/measure/loop.hpp"
#include "pintick/mpi/global_start.hpp"
#include "pintick/report/json.hpp"

namespace pt = pintick;
namespace mpi = pintick::mpi;

namespace {

// Every rank does the same work before a barrier, so a slow host arrives last.
pt::Report work_then_barrier() {
  pt::Loop loop{pt::MonotonicClock{}, mpi::GlobalStart{MPI_COMM_WORLD}, pt::ForSamples{12}};
  return pt::to_report(loop.run("step", [&] {
    smpi_execute_flops(1e5);
    loop.sync().arrive();
    MPI_Barrier(MPI_COMM_WORLD);
  }));
}

// With no tolerance, a start is late unless its instant falls on a whole nanosecond.
pt::Report late_starts() {
  pt::Loop loop{pt::MonotonicClock{}, mpi::GlobalStart{MPI_COMM_WORLD, 0.0},
                pt::ForSamples{12, 1e-3}};
  return pt::to_report(loop.run("barrier", [] { MPI_Barrier(MPI_COMM_WORLD); }));
}

// An MPI that finishes `inside_start` exchanges before its call returns, and leaves only one more
// to the network. Its overlap is 1 / (1 + inside_start).
template <int inside_start>
struct PartlyBlocking : mpi::Ialltoall {
  using Ialltoall::Ialltoall;
  void start(MPI_Request* request) {
    for (int i = 0; i < inside_start; ++i) Ialltoall::operator()();
    Ialltoall::start(request);
  }
  void operator()() { pt::comm_detail::start_and_wait(*this); }
};

pt::Report run(const std::string& scenario) {
  // A simulation has no noise to average and no caches to warm, and its iterations are expensive.
  mpi::SweepOptions options;
  options.passes = 3;
  options.iterations = 3;
  options.warmup = 0;
  if (scenario == "barrier") return mpi::sweep_ranks<mpi::BarrierKernel>(MPI_COMM_WORLD, options);
  if (scenario == "multipair") return mpi::sweep_pairs(MPI_COMM_WORLD, options);
  if (scenario == "arrivals") return work_then_barrier();
  if (scenario == "late-starts") return late_starts();
  options.sizes = pt::doublings(64 << 10, 2 << 20);
  if (scenario == "bandwidth") return mpi::sweep_sizes<mpi::Bandwidth>(MPI_COMM_WORLD, options);
  if (scenario == "bibandwidth") return mpi::sweep_sizes<mpi::Bibandwidth>(MPI_COMM_WORLD, options);
  options.sizes = {64 << 10};
  if (scenario == "overlap") return mpi::sweep_sizes<mpi::Ialltoall>(MPI_COMM_WORLD, options);
  if (scenario == "little-overlap")
    return mpi::sweep_sizes<PartlyBlocking<3>>(MPI_COMM_WORLD, options);
  options.sizes = {8};
  return mpi::sweep_sizes<mpi::Latency>(MPI_COMM_WORLD, options);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const pt::Report report = run(argv[1]);
  if (report.root) std::fputs(pt::to_json(report).c_str(), stdout);
  MPI_Finalize();
  return 0;
}
