#pragma once

#include "pintick/base/config.hpp"
#include "pintick/doctor/allocation.hpp"
#include "pintick/kernels/comm/sweep/options.hpp"
#include "pintick/records/report.hpp"

namespace pintick::doctor_detail {

// Leaves out the hosts already named, whose faults would distort the curves.
void survey_curves(const Allocation& job, const mpi::SweepOptions& options, double seconds,
                   Report& report);

}  // namespace pintick::doctor_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/doctor/curve_survey.ipp"
#endif
