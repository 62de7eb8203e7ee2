#pragma once

#include "pintick/base/config.hpp"
#include "pintick/mpi/communicator.hpp"

namespace pintick::mpi_detail {

void report_regions_without_topology(MPI_Comm comm);

}  // namespace pintick::mpi_detail

namespace pintick::mpi {

// Collective; call it once, before MPI_Finalize. Rank 0 writes the regions of all ranks to standard
// error, or to the file in PINTICK_OUTPUT. A failure is printed, not thrown.
//
// A template only so that the overload in hwloc/report_regions.hpp wins where it is declared.
template <class = void>
void report_regions(MPI_Comm comm) {
  mpi_detail::report_regions_without_topology(comm);
}

}  // namespace pintick::mpi

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/mpi/report_regions.ipp"
#endif
