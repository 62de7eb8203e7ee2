#pragma once

#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/series.hpp"

// Runs of one benchmark side by side, with a column for each.
namespace pintick::report_detail {

// The series of each table, in the order of their first.
std::vector<std::vector<const Series*>> group_series_by_table(const std::vector<Series>& all);

// The title has the tags that all share, and each column's heading the rest.
std::string format_shared_table(const std::vector<const Series*>& runs);

}  // namespace pintick::report_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/shared_table.ipp"
#endif
