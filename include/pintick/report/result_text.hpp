#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/records/result.hpp"

namespace pintick::report_detail {

std::string format_result(const Result& result);

}  // namespace pintick::report_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/result_text.ipp"
#endif
