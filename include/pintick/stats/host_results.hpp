#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/result.hpp"

namespace pintick::stats_detail {

std::vector<HostResult> host_results(const std::vector<RankResult>& ranks);

}  // namespace pintick::stats_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/stats/host_results.ipp"
#endif
