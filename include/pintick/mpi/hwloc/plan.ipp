#pragma once

#include "pintick/hwloc/machine.hpp"
#include "pintick/mpi/hwloc/plan.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::mpi {

PINTICK_INLINE Machine this_machine(MPI_Comm comm, Devices devices) {
  return group_detail::load_once_per_host(mpi_detail::MpiGroup(comm),
                                          [&] { return pintick::this_machine(devices); });
}

}  // namespace pintick::mpi
PINTICK_DETAIL_END_UNTIMED
