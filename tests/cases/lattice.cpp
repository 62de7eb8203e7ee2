// lattice OUTPUT: a solver that divides each step among its ranks' GPUs. A GPU is a lock file named
// by its identity, so ranks that share one really queue for it.
#include <sys/file.h>

#include <utility>

#include "pintick/group/sleep.hpp"
#include "pintick/measure/loop.hpp"
#include "pintick/mpi/audit.hpp"
#include "pintick/mpi/barrier.hpp"
#include "pintick/os/gpu/gpu.hpp"
#include "pintick/report/output.hpp"
#include "pintick/topology/plan.hpp"

namespace pt = pintick;

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int gpu = open(pt::visible_gpus().at(0).uuid.c_str(), O_CREAT | O_RDWR, 0600);
  double queued = 0;
  const auto launch_step = [&] { queued += 0.32 / pt::mpi::size(MPI_COMM_WORLD); };
  const pt::Wait synchronise{[&] {
    flock(gpu, LOCK_EX);
    pt::group_detail::sleep_for(std::exchange(queued, 0));
    flock(gpu, LOCK_UN);
  }};
  pt::Loop loop{pt::MonotonicClock{}, pt::mpi::Barrier{MPI_COMM_WORLD}, pt::ForSamples{3},
                pt::LoopOptions{1, 0, false}};
  pt::Report report =
      pt::to_report(loop.run("step", pt::Work{1e9, "lattice updates"}, launch_step, synchronise));

  pt::AuditOptions options;
  options.gpu_number = 0;
  const pt::Report audit = pt::mpi::audit(MPI_COMM_WORLD, options);
  report.placement = audit.placement;
  report.processes = audit.processes;
  report.add(audit.findings);
  pt::save(report, argv[1]);
  MPI_Finalize();
}
