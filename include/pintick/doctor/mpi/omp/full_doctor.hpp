#pragma once

#include "pintick/base/config.hpp"
#include "pintick/doctor/doctor.hpp"
#include "pintick/mpi/communicator.hpp"
#include "pintick/records/report.hpp"
#include "pintick/topology/machine.hpp"
#include "pintick/topology/plan.hpp"

namespace pintick::mpi {

// All that `pintick doctor` does. It audits the threads where the launch put them, then measures
// on the plan's CPUs. Collective; rank 0 gets the report. It throws as the other overload does.
Report doctor(MPI_Comm comm, const Machine& machine, const Plan& plan, DoctorOptions options = {});

}  // namespace pintick::mpi

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/doctor/mpi/omp/full_doctor.ipp"
#endif
