#pragma once

#include "pintick/hwloc/machine.hpp"
#include "pintick/hwloc/topology.hpp"
#include "pintick/mpi/audit.hpp"
#include "pintick/mpi/hwloc/plan.hpp"
#include "pintick/mpi/omp/team_audit.hpp"
#include "pintick/omp/team_tasks.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::omp {

PINTICK_INLINE Report audit(MPI_Comm comm, AuditOptions options) {
  options.team = team_tasks();
  return mpi::audit(comm, mpi::this_machine(comm, Devices::find), options);
}

}  // namespace pintick::omp
PINTICK_DETAIL_END_UNTIMED
