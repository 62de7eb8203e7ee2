#pragma once

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/rules/curves/bandwidth_cliff.hpp"
#include "pintick/rules/curves/size_sweep.hpp"

// Applies the rules on shape to one sweep, and gives each drop to only one of them.
namespace pintick::rules_detail {

Findings diagnose_shape(SizeSweep sweep, const LocalKnees& local);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/curves/shape.ipp"
#endif
