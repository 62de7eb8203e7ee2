#pragma once

#include "pintick/base/config.hpp"

namespace pintick::mpi {

// Call it after the last collective. Before 4.2, MPICH over UCX's TCP hangs if one rank closes its
// connections in MPI_Finalize while another is still inside a call. No message can tell that all
// have left, so each rank waits for longer than a busy host keeps a rank off its CPU.
void pause_before_finalize();

}  // namespace pintick::mpi

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/mpi/last_collective.ipp"
#endif
