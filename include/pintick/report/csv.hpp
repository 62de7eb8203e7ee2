#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/records/report.hpp"

namespace pintick {

// One rectangular table, so that any CSV reader opens it; filter on the first column.
std::string to_csv(const Report& report);

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/csv.ipp"
#endif
