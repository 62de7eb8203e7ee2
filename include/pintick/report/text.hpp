#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/records/report.hpp"
#include "pintick/records/result.hpp"

namespace pintick {

// How to_text writes. `colour` adds terminal escape codes to the CPU map.
struct TextStyle {
  bool colour = false;
};

}  // namespace pintick

namespace pintick::report_detail {

// Gives what to_text would, so that its caller need not compile the other sections.
std::string format_single_result(const Result& result);
std::string format_plain_text(const Report& report);

}  // namespace pintick::report_detail

namespace pintick {

// The report as people read it: the findings, the tables and the placement.
std::string to_text(const Report& report, const TextStyle& style = {});

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/text.ipp"
#endif
