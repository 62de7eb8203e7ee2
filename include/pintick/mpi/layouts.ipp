#pragma once

#include "pintick/group/per_host.hpp"
#include "pintick/mpi/layouts.hpp"
#include "pintick/mpi/mpi_group.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::mpi {

PINTICK_INLINE std::vector<Layout> layouts(MPI_Comm comm, const Machine& machine) {
  return group_detail::gather_layouts(mpi_detail::MpiGroup(comm), machine);
}

}  // namespace pintick::mpi
PINTICK_DETAIL_END_UNTIMED
