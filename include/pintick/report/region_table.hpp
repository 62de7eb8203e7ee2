#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/records/report.hpp"

namespace pintick::report_detail {

std::string format_regions(const Report& report);

}  // namespace pintick::report_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/region_table.ipp"
#endif
