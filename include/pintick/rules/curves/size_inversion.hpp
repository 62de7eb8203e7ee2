#pragma once

#include "pintick/base/config.hpp"
#include "pintick/records/series.hpp"
#include "pintick/rules/curves/curve.hpp"
#include "pintick/rules/curves/size_sweep.hpp"

namespace pintick::rules_detail {

Drops find_size_inversions(const Series& series, const Curve& times);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/curves/size_inversion.ipp"
#endif
