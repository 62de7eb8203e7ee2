#pragma once

#include <vector>

#include "pintick/base/config.hpp"

namespace pintick::omp {

// Starts a team of the default size and returns its task ids in thread order, for AuditOptions.
std::vector<int> team_tasks();

}  // namespace pintick::omp

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/omp/team_tasks.ipp"
#endif
