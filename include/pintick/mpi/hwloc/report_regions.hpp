#pragma once

#include "pintick/base/config.hpp"
#include "pintick/mpi/communicator.hpp"
#include "pintick/records/report.hpp"

namespace pintick::mpi_detail {

Report audit_with_topology(MPI_Comm comm);

}  // namespace pintick::mpi_detail

namespace pintick::mpi {

// With hwloc the report also has the CPU map, and the findings that need a topology.
void report_regions(MPI_Comm comm);

}  // namespace pintick::mpi

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/mpi/hwloc/report_regions.ipp"
#endif
