#pragma once

#include <string>

#include "pintick/records/report.hpp"

// A profile's stacks in other tools' formats. Each throws Error if the report has no profile.
namespace pintick::tools {

// A line for each stack: its frames joined by semicolons, and its microseconds.
std::string to_folded(const Report& report);

// The gzipped protocol buffer that Go's pprof reads.
std::string to_pprof(const Report& report);

}  // namespace pintick::tools
