#pragma once

#include "pintick/mpi/communicator.hpp"

namespace pintick::mpi {

// A Clock policy that reads MPI_Wtime. Its zero may differ in every process, so never subtract two
// ranks' readings.
struct Clock {
  double now() const noexcept { return MPI_Wtime(); }
  const char* name() const noexcept { return "MPI"; }
};

}  // namespace pintick::mpi
