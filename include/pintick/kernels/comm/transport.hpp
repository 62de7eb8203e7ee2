#pragma once

#include "pintick/base/config.hpp"
#include "pintick/mpi/communicator.hpp"
#include "pintick/records/report.hpp"

namespace pintick::mpi {

// Finds out whether MPI moves its payload over TCP, within the hosts and between them, by sending
// 2 MiB to each rank. Collective. On rank 0 it sets the report's `about.transport` and adds the
// findings. It does nothing for a single rank.
void add_transport(MPI_Comm comm, Report& report);

}  // namespace pintick::mpi

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/comm/transport.ipp"
#endif
