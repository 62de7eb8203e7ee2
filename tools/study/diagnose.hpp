#pragma once

#include <string>
#include <vector>

#include "import/import.hpp"
#include "pintick/rules/curves.hpp"

namespace pintick::tools {

// "12GB/s", "100 Gb/s", "760 GFLOP/s", or a bare number of bytes a second. Throws an Error for
// anything else, and for a unit that could be bits or bytes.
ExpectedRate parse_rate(const std::string& word);

// The saved findings, then those of the curve rules, which may repeat them.
Findings collect_findings(const Report& report);

// Merges the inputs, and joins what the curve rules find to the findings that were saved.
// `path_stated` says that the user gave the path, which the saved findings did not know.
Report diagnose(std::vector<Input> inputs, const ExpectedRate& expected = {},
                bool path_stated = false);

}  // namespace pintick::tools
