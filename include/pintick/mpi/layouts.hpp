#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/mpi/communicator.hpp"
#include "pintick/records/layout.hpp"
#include "pintick/topology/machine.hpp"

namespace pintick::mpi {

// The layouts of all hosts for Report::layouts, those built alike as one. Empty but on rank 0.
std::vector<Layout> layouts(MPI_Comm comm, const Machine& machine);

}  // namespace pintick::mpi

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/mpi/layouts.ipp"
#endif
