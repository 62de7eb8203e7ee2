#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/records/report.hpp"

namespace pintick::report_detail {

// The CSV rows of what only the profiler measures.
std::string format_profile_rows(const Report& report);

}  // namespace pintick::report_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/profile_rows.ipp"
#endif
