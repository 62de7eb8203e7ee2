#pragma once

#include "pintick/audit/audit.hpp"
#include "pintick/audit/inspect.hpp"
#include "pintick/base/config.hpp"
#include "pintick/records/report.hpp"

namespace pintick::omp {

// Starts a team of the default size, loads the topology and calls pintick::audit, whose errors it
// passes on. Call it outside a parallel region.
Report audit(AuditOptions options = {});

}  // namespace pintick::omp

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/omp/hwloc/audit.ipp"
#endif
