#pragma once

#include "pintick/base/config.hpp"
#include "pintick/doctor/doctor.hpp"
#include "pintick/records/report.hpp"
#include "pintick/topology/machine.hpp"
#include "pintick/topology/plan.hpp"

namespace pintick::doctor_detail {

// The overload of mpi::doctor that takes a plan. `network` may be null for a group of one rank.
Report run_full_survey(const Group& group, const Network* network, const Machine& machine,
                       const Plan& plan, mpi::DoctorOptions options);

}  // namespace pintick::doctor_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/doctor/omp/full_survey.ipp"
#endif
