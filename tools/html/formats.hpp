#pragma once

#include <string>
#include <vector>

#include "pintick/records/report.hpp"

// The formats in which the tools write a report.
namespace pintick::tools {

// `with_stacks` adds those that hold only a profile's call stacks.
std::vector<std::string> list_formats(bool with_stacks);

// `requested` if it is not empty, else by the extension of `path`, else "text".
std::string choose_format(const std::string& requested, const std::string& path);

// Plain text for an unknown `format`. Throws Error if the report lacks what the format holds.
std::string render_report(Report report, const std::string& format);

}  // namespace pintick::tools
