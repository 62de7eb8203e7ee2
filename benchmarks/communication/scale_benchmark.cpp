// Run by scale.sh: synchronises, loops from a global start and sweeps a barrier on simulated hosts.
#include <simgrid/actor.h>

#include <algorithm>
#include <cstdio>
#include <new>

#include "pintick/kernels/comm/collectives.hpp"
#include "pintick/kernels/comm/sweeps.hpp"
#include "pintick/measure/loop.hpp"
#include "pintick/mpi/global_start.hpp"

namespace pt = pintick;

// <malloc.h> does not compile beside SimGrid's macros.
extern "C" std::size_t malloc_usable_size(void*) noexcept;

namespace {

long long heap_bytes = 0;
long long peak_bytes = 0;

// All ranks live in one process, and only the first one's memory counts.
long long counted_bytes(void* block) {
  return sg_actor_self_get_pid() == 1 ? static_cast<long long>(malloc_usable_size(block)) : 0;
}

}  // namespace

// The parentheses avoid SimGrid's macros.
void* operator new(std::size_t bytes) {
  void* const block = (malloc)(bytes);
  if (block == nullptr) throw std::bad_alloc();
  heap_bytes += counted_bytes(block);
  peak_bytes = std::max(peak_bytes, heap_bytes);
  return block;
}
[[gnu::noinline]] void operator delete(void* block) noexcept {
  heap_bytes -= counted_bytes(block);
  (free)(block);
}
void operator delete(void* block, std::size_t) noexcept { operator delete(block); }

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  pt::Loop loop{pt::MonotonicClock{}, pt::mpi::GlobalStart{MPI_COMM_WORLD}, pt::ForSamples{1},
                pt::LoopOptions{1, 0}};
  const pt::Result started = loop.run("barrier", [] { MPI_Barrier(MPI_COMM_WORLD); });

  MPI_Barrier(MPI_COMM_WORLD);
  const pt::Stopwatch<> watch;
  loop.sync().clock().synchronise();
  const double own[] = {watch.seconds(), loop.sync().clock().error()};
  double worst[2] = {};
  MPI_Reduce(own, worst, 2, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);

  pt::mpi::SweepOptions options;
  options.iterations = 1;
  options.warmup = 0;
  const pt::Report swept = pt::mpi::sweep_sizes<pt::mpi::BarrierKernel>(MPI_COMM_WORLD, options);
  if (swept.root) {
    std::printf("%5zu %14.1f %9.1f %11.2f %11lld\n", started.ranks.size(), 1e6 * worst[0],
                1e6 * worst[1], 1e6 * swept.series.at(0).points.at(0).value, peak_bytes / 1024);
  }
  MPI_Finalize();
  return 0;
}
