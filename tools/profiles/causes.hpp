#pragma once

#include "pintick/records/report.hpp"

namespace pintick::tools {

// Whether add_causes raises this kind.
bool is_cause(const Finding& finding);

// Adds the causes of slow code to a job's profile that has all other findings. It removes those
// that are only their symptoms, and puts the most costly first.
void add_causes(Report& job);

}  // namespace pintick::tools
