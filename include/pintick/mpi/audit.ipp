#pragma once

#include "pintick/group/audit.hpp"
#include "pintick/mpi/audit.hpp"
#include "pintick/mpi/mpi_group.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::mpi {

PINTICK_INLINE Report audit(MPI_Comm comm, const AuditOptions& options) {
  return group_detail::audit_group(mpi_detail::MpiGroup(comm), nullptr, options);
}

PINTICK_INLINE Report audit(MPI_Comm comm, const Machine& machine, const AuditOptions& options) {
  return group_detail::audit_group(mpi_detail::MpiGroup(comm), &machine, options);
}

}  // namespace pintick::mpi
PINTICK_DETAIL_END_UNTIMED
