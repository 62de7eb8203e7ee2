#include "solver.hpp"

#include <mpi.h>
#include <omp.h>
#include <sched.h>

namespace {
bool throws = false;
}

int MPI_Allreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  if (!throws) return PMPI_Allreduce(in, out, count, type, op, comm);
  throws = false;
  throw 7;
}

int solver::start() {
  MPI_Init(nullptr, nullptr);
  return MPI_Comm_c2f(MPI_COMM_WORLD);
}

void solver::finish() { MPI_Finalize(); }
void solver::throw_in_next_call() { throws = true; }
int solver::threads() { return omp_get_max_threads(); }

int solver::pinned_cpus() {
  cpu_set_t all{};
#pragma omp parallel
  {
    cpu_set_t own{};
    sched_getaffinity(0, sizeof own, &own);
#pragma omp critical
    if (CPU_COUNT(&own) == 1) CPU_OR(&all, &all, &own);
  }
  return CPU_COUNT(&all);
}
