#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/records/report.hpp"

namespace pintick::report_detail {

// How a report is written in each format.
struct Writers {
  using Writer = std::string (*)(const Report& report);
  Writer text;
  Writer json;
  Writer csv;
};

// The extension selects the format. Only the tools write HTML.
std::string format_for_path(const Report& report, const std::string& path, const Writers& write);

}  // namespace pintick::report_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/file_content.ipp"
#endif
