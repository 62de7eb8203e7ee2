#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/series.hpp"
#include "pintick/rules/curves/curve.hpp"

namespace pintick::rules_detail {

// `curve` is total bandwidth against pairs.
Findings diagnose_pair_saturation(const std::string& name, const Series& series,
                                  const Curve& curve);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/curves/pair_saturation.ipp"
#endif
