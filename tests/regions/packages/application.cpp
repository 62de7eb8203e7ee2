// Its own copy of the calls has only hwloc. MPI and OpenMP come from the solver's copy.

#include <cstdio>

#include "pintick/region.h"
#include "solver.hpp"

int main() {
  const int comm = solver::start();
  const auto show = [](const char* call, int status) {
    std::printf("%s %d: %d on %d\n", call, status, solver::threads(), solver::pinned_cpus());
  };
  show("pin", pintick_pin("compact", 0, 0));
  show("again", pintick_pin("scatter", 0, 0));
  show("fewer", pintick_pin_mpi(comm, "compact", 1, 0));
  show("more", pintick_pin_mpi(comm, "compact", 0, 0));
  solver::throw_in_next_call();
  show("thrown", pintick_audit_mpi(comm));
  {
    PINTICK_REGION("solve");
  }
  show("report", pintick_report_mpi(comm));
  solver::finish();
}
