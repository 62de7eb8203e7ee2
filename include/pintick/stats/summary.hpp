#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/result.hpp"

namespace pintick::stats_detail {

// For values of which a pair's lesser is the safer norm. 0 for none.
double lower_median(std::vector<double> values);

}  // namespace pintick::stats_detail

namespace pintick {

// The median with its confidence interval, the mean and the tails. No samples give an empty
// Summary.
Summary summarise(std::vector<double> samples);

// 0 for no values.
double median(std::vector<double> values);

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/stats/summary.ipp"
#endif
