#pragma once

#include "pintick/base/config.hpp"
#include "pintick/doctor/doctor.hpp"
#include "pintick/mpi/communicator.hpp"
#include "pintick/records/report.hpp"

namespace pintick::mpi {

// Surveys settings, load, the given probes, links and curves. Collective; rank 0 gets the report.
// The overload that takes a plan adds the placement audit and pintick's own node kernels. Throws
// AgreedError if the budget or link_samples is not positive, if the baseline is no survey, or if a
// probe throws.
Report doctor(MPI_Comm comm, const DoctorOptions& options);

}  // namespace pintick::mpi

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/doctor/mpi/doctor.ipp"
#endif
