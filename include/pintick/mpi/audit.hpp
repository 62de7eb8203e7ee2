#pragma once

#include "pintick/audit/inspect.hpp"
#include "pintick/base/config.hpp"
#include "pintick/mpi/communicator.hpp"
#include "pintick/records/report.hpp"
#include "pintick/topology/machine.hpp"

namespace pintick::mpi {

// Collective. Gathers where every thread of every rank is, and judges it, on rank 0. Starts no
// OpenMP team and needs no hwloc; omp::audit does both for a program that has them.
Report audit(MPI_Comm comm, const AuditOptions& options = {});

// With the machine from mpi::this_machine: also the map, and the rules that need a topology.
Report audit(MPI_Comm comm, const Machine& machine, const AuditOptions& options = {});

}  // namespace pintick::mpi

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/mpi/audit.ipp"
#endif
