// The same cores, divided into ranks and threads in several ways. See hybrid.md.
#include <chrono>
#include <pintick/mpi.hpp>
#include <pintick/omp.hpp>
#include <thread>

#include "lab.hpp"

namespace {

constexpr int work_items = 1024;

// Arithmetic that touches no memory, so that only the sharing of the work matters.
void work_on_item(int length) {
  double value = 1;
  for (int i = 0; i < length; ++i) value = value * 0.5 + 1;
  pt::keep(value);
}

void half_unthreaded(int first, int last) {
  for (int item = first; item < last; ++item) work_on_item(2000);
#pragma omp parallel for
  for (int item = first; item < last; ++item) work_on_item(2000);
}

void uneven_items(int first, int last) {
#pragma omp parallel for schedule(dynamic)
  for (int item = first; item < last; ++item) work_on_item(8 * item);
}

// Each rank takes an equal number of the items.
double time_step(MPI_Comm comm, void (*step)(int, int)) {
  const int share = work_items / pt::mpi::size(comm);
  const int first = share * pt::mpi::rank(comm);
  pt::Loop loop{pt::MonotonicClock{}, pt::mpi::Barrier{comm}, pt::ForSeconds{0.25}};
  return lab::checked(loop.run("step", [&] { step(first, first + share); })).time.median;
}

// In MPI_Barrier the ranks that sit out would spin, and take cores from the others.
void sleep_until_all_arrive() {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int arrived = 0; !arrived; MPI_Test(&request, &arrived, MPI_STATUS_IGNORE))
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

void compare_layouts() {
  const int rank = pt::mpi::rank(MPI_COMM_WORLD);
  const int launched = pt::mpi::size(MPI_COMM_WORLD);
  const pt::Machine machine = pt::mpi::this_machine(MPI_COMM_WORLD);
  // A power of two, so that every layout uses the same number.
  int cores = 1;
  while (2 * cores <= static_cast<int>(lab::count(machine, &pt::Cpu::core))) cores *= 2;
  cores = pt::mpi::broadcast(MPI_COMM_WORLD, cores);
  if (cores < 2 || launched < 2) {
    if (rank != 0) return;
    const pt::Machine pretend = lab::pretend_instead("two cores");
    lab::draw("2 ranks x 4 threads",
              pt::plan(pretend, pt::Balanced{}, pt::Ranks{2}, pt::Threads{4}));
    return lab::draw("8 ranks x 1 thread",
                     pt::plan(pretend, pt::Balanced{}, pt::Ranks{8}, pt::Threads{1}));
  }

  lab::Bars serial("Time of a step in which half of the work is not threaded", "s");
  lab::Bars uneven("Time of a step in which later items cost more", "s");
  for (int ranks = 1; ranks <= std::min(cores, launched); ranks *= 2) {
    const auto comm =
        pt::mpi::Communicator::split(MPI_COMM_WORLD, rank < ranks ? 0 : MPI_UNDEFINED);
    if (!comm.empty()) {
      const int threads = cores / ranks;
      const pt::omp::ScopedPin pin{
          pt::mpi::plan(comm, machine, pt::Balanced{}, pt::Threads{threads})};
      const std::string label = pt::text::count(static_cast<std::size_t>(ranks), "rank") + " x " +
                                pt::text::count(static_cast<std::size_t>(threads), "thread");
      serial.add(label, time_step(comm, half_unthreaded));
      uneven.add(label, time_step(comm, uneven_items));
    }
    sleep_until_all_arrive();
  }
  if (rank != 0) return;
  serial.draw();
  uneven.draw();
}

}  // namespace

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  compare_layouts();
  MPI_Finalize();
}
