#pragma once

#include "pintick/hwloc/machine.hpp"
#include "pintick/mpi/audit.hpp"
#include "pintick/mpi/hwloc/plan.hpp"
#include "pintick/mpi/hwloc/report_regions.hpp"
#include "pintick/mpi/merge_regions.hpp"
#include "pintick/region/registry.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::mpi_detail {

PINTICK_INLINE Report audit_with_topology(MPI_Comm comm) {
  return mpi::audit(comm, mpi::this_machine(comm));
}

}  // namespace pintick::mpi_detail

namespace pintick::mpi {

PINTICK_INLINE void report_regions(MPI_Comm comm) {
  mpi_detail::report_merged_regions(comm, region_detail::ReportTrigger::request,
                                    mpi_detail::audit_with_topology);
}

}  // namespace pintick::mpi
PINTICK_DETAIL_END_UNTIMED
