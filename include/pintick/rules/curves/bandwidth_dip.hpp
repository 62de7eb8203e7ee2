#pragma once

#include "pintick/base/config.hpp"
#include "pintick/records/series.hpp"
#include "pintick/rules/curves/curve.hpp"
#include "pintick/rules/curves/size_sweep.hpp"

namespace pintick::rules_detail {

Drops find_bandwidth_dips(const Series& series, const Curve& curve);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/curves/bandwidth_dip.ipp"
#endif
