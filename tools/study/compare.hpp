#pragma once

#include <string>

#include "import/import.hpp"

namespace pintick::tools {

// What changed from one result to another.
struct Differences {
  Report report;       // Both sides' series, and the findings.
  std::string tables;  // The figures side by side, for a terminal.
};

// `b` is the later run. Each side may hold several launches of a profile. The side with fewer cores
// comes first whichever is given first. Throws an Error if they have nothing in common.
Differences compare_results(Input a, Input b);

// The title, tables, plots and findings.
std::string format_differences(const Differences& differences);

}  // namespace pintick::tools
