#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/series.hpp"
#include "pintick/rules/curves/curve.hpp"

namespace pintick::rules_detail {

// The best rate over the last two doublings of a size sweep, or anywhere on another curve.
const CurvePoint& find_plateau(const Series& series, const Curve& curve);

Findings diagnose_below_expected(const Series& series, const Curve& rates, double expected,
                                 const std::string& unit);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/curves/below_expected.ipp"
#endif
