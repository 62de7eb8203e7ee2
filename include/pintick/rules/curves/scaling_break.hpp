#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/series.hpp"
#include "pintick/rules/curves/curve.hpp"

namespace pintick::rules_detail {

// `curve` is small-message time against ranks.
Findings diagnose_scaling_breaks(const std::string& name, const Series& series, Curve curve);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/curves/scaling_break.ipp"
#endif
