#pragma once

#include <string>

#include "pintick/records/report.hpp"

namespace pintick::tools {

// Each plot starts with an empty line. Empty if the report has no curve.
std::string render_terminal_plots(const Report& report);

}  // namespace pintick::tools
