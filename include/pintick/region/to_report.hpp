#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/region.hpp"
#include "pintick/records/report.hpp"
#include "pintick/region/tally.hpp"

namespace pintick::region_detail {

// `ranks` is in rank order.
Report to_report(const Tally& tally, std::vector<RankProfile> ranks);

}  // namespace pintick::region_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/region/to_report.ipp"
#endif
