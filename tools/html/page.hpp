#pragma once

#include <string>
#include <vector>

#include "pintick/records/report.hpp"

namespace pintick::tools {

// One page with no script and nothing to fetch. Its title names the `files` that were read, if any.
std::string to_html(Report report, const std::vector<std::string>& files = {});

}  // namespace pintick::tools
