#pragma once

#include "pintick/base/config.hpp"
#include "pintick/doctor/allocation.hpp"
#include "pintick/doctor/omp/kernel_probes.hpp"
#include "pintick/records/report.hpp"
#include "pintick/topology/machine.hpp"
#include "pintick/topology/plan.hpp"

namespace pintick::doctor_detail {

// After a warning it measures again, and judges each CPU by its quietest time.
void survey_noise(const Allocation& job, const Plan& plan, double seconds, Report& report);

// Compares DGEMM with and without the core that the system most likely works on.
void survey_os_core(const Allocation& job, const Machine& machine, const Plan& plan,
                    KernelProbes& kernels, double seconds, Report& report);

}  // namespace pintick::doctor_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/doctor/omp/core_survey.ipp"
#endif
