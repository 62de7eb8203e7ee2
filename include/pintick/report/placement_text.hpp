#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/records/report.hpp"

namespace pintick::report_detail {

// A map for each different host, then a table of ranks. A large job lists the ranks of the hosts
// that are drawn; JSON and CSV always have all.
std::string format_placement(const Report& report, bool colour);

}  // namespace pintick::report_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/placement_text.ipp"
#endif
