#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/records/report.hpp"

namespace pintick::report_detail {

// A JSON string literal. Invalid UTF-8 in `value` becomes U+FFFD.
std::string quote_json_string(const std::string& value);

}  // namespace pintick::report_detail

namespace pintick {

// The text of a result file, as docs/json.md describes it.
std::string to_json(const Report& report);

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/json.ipp"
#endif
