#pragma once

#include <vector>

#include "import/import.hpp"

namespace pintick::tools {

// One report of all inputs, whose series and findings name their file. Profiles are kept whole in
// Report::launches, and summarised. A single input is returned as it is, but for a verdict on the
// scaling of its tables.
Report merge(std::vector<Input> inputs);

// The series of a report that are not about its regions or launches, with the findings that are not
// either.
Report remove_profiles(Report report);

}  // namespace pintick::tools
