#pragma once

#include "pintick/control/packages.hpp"
#include "pintick/omp/scoped_pin.hpp"
#include "pintick/omp/team_tasks.hpp"
#include "pintick/topology/plan.hpp"

// What OpenMP adds to the calls of region.h: a team to pin and to audit.
namespace pintick::control_detail {

inline void pin_openmp_team(const Plan& plan) { omp::ScopedPin{plan}.keep(); }

// NOLINTNEXTLINE(misc-definitions-in-headers)
PINTICK_DETAIL_REGISTER_PACKAGE(OpenMp, openmp, pin_openmp_team, omp::team_tasks);

}  // namespace pintick::control_detail
