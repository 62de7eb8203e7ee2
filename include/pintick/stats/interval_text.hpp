#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/records/result.hpp"

namespace pintick::stats_detail {

// Never more than 95%, since a stop rule uses up the rest, and never rounded up to it.
std::string confidence_text(double confidence);

std::string interval_text(double low, double high, const std::string& unit);

// " (75% interval RANGE)", or nothing for one sample, which has no interval.
std::string interval_remark(const Summary& summary, const std::string& range);

}  // namespace pintick::stats_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/stats/interval_text.ipp"
#endif
