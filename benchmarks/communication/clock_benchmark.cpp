// mpirun -n 2 clock_benchmark: on one host, how far the global clock is from the truth.
#include <algorithm>
#include <cmath>
#include <cstdio>

#include "pintick/measure/loop.hpp"
#include "pintick/mpi/global_start.hpp"
#include "pintick/stats/summary.hpp"

namespace pt = pintick;

namespace {

// Not MonotonicClock, so its offset has to be measured.
struct ShiftedClock {
  double shift = 0;
  double now() const { return shift + 1e-9 * static_cast<double>(pt::MonotonicClock{}.now()); }
};

template <class Clock>
void show(const char* name, Clock clock, double true_offset) {
  pt::mpi::GlobalClock global(MPI_COMM_WORLD, clock);
  std::vector<double> errors;
  std::vector<double> bounds;
  for (int trial = 0; trial < 100; ++trial) {
    global.synchronise();
    double worst[] = {std::fabs(global.offset() - true_offset), global.error()};
    MPI_Allreduce(MPI_IN_PLACE, worst, 2, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    errors.push_back(1e9 * worst[0]);
    bounds.push_back(1e9 * worst[1]);
  }
  if (pt::mpi::rank(MPI_COMM_WORLD) != 0) return;
  std::printf("%s: median error %.0f ns, worst %.0f ns, median bound %.0f ns\n", name,
              pt::median(errors), pt::summarise(errors).max, pt::median(bounds));
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const double shift = pt::mpi::rank(MPI_COMM_WORLD);
  show("shared clock", pt::MonotonicClock{}, 0);
  show("a clock for each rank", ShiftedClock{shift}, -shift);

  pt::Loop loop{pt::MonotonicClock{}, pt::mpi::GlobalStart{MPI_COMM_WORLD}, pt::ForSamples{10000}};
  const pt::Result result = loop.run("barrier", [] { MPI_Barrier(MPI_COMM_WORLD); });
  if (result.root) {
    std::printf("global start: median skew %.0f ns, %d rounds voided for 10000 kept\n",
                1e9 * result.metrics.get("start_skew_seconds"), static_cast<int>(result.voided));
  }
  MPI_Finalize();
  return 0;
}
