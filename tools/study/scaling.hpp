#pragma once

#include <cstddef>

#include "pintick/records/report.hpp"

// What a program's times or rates at several sizes say.
namespace pintick::tools {

struct ScalingVerdict {
  std::size_t last_efficient_index = 0;  // The index of a point.
  Findings findings;                     // `scaling`, and then `stopped-scaling` if it did.
};

// The series has two or more points above 0, in rising order of size. Each gets its speed-up,
// efficiency and serial fraction as metrics. `index` is its index in the report.
ScalingVerdict diagnose_scaling_curve(Series& series, std::size_t index);

// Judges each series with the tag `scaling` that has not been judged before, unless the tag is
// `part`.
void add_scaling_verdicts(Report& report);

}  // namespace pintick::tools
