#pragma once

#include "study/launch_set.hpp"

namespace pintick::tools::compare {

// Names the call path whose time, summed over the cores, grew most from A to B. Empty unless
// `established` says that B is slower or stopped scaling, since samples differ between any two
// runs.
Findings diagnose_call_path(const LaunchSet& a, const LaunchSet& b, const Findings& established);

}  // namespace pintick::tools::compare
