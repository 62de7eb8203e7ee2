#pragma once

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/report.hpp"

namespace pintick {

// Judges the report's placement, helped by its layouts and processes where it has them. Each
// finding describes the first of the worst hosts, and lists all that have it.
Findings diagnose_placement(const Report& report);

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/placement.ipp"
#endif
