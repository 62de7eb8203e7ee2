#pragma once

#include "pintick/audit/inspect.hpp"
#include "pintick/base/config.hpp"
#include "pintick/mpi/communicator.hpp"
#include "pintick/records/report.hpp"

namespace pintick::omp {

// The whole audit of a hybrid program, in one collective call.
Report audit(MPI_Comm comm, AuditOptions options = {});

}  // namespace pintick::omp

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/mpi/omp/team_audit.ipp"
#endif
