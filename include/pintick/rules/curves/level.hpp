#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/rules/curves/size_sweep.hpp"

// The two values that summarise a sweep. A curve of a healthy shape may still be slow throughout.
namespace pintick::rules_detail {

Findings diagnose_levels(const std::vector<SizeSweep>& sweeps);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/curves/level.ipp"
#endif
