#pragma once

#include "pintick/mpi/audit.hpp"
#include "pintick/mpi/merge_regions.hpp"
#include "pintick/mpi/report_regions.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::mpi_detail {

PINTICK_INLINE void report_regions_without_topology(MPI_Comm comm) {
  report_merged_regions(comm, region_detail::ReportTrigger::request,
                        [](MPI_Comm own) { return mpi::audit(own); });
}

}  // namespace pintick::mpi_detail
PINTICK_DETAIL_END_UNTIMED
