#pragma once

#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/region.hpp"

// The parts of a profile's text that come from call stacks. `core_seconds` is the time of all
// cores.
namespace pintick::report_detail {

// From the outermost frame, each time to the callee with the most time.
std::string format_hot_path(const Profile& profile, double core_seconds);

std::string format_function_table(const Profile& profile, double core_seconds);
std::string format_library_call_table(const Profile& profile, double core_seconds);
std::string format_line_table(const Profile& profile, double core_seconds);

// "rank 2", or "ranks 0-1,3".
std::string format_rank_list(const std::vector<int>& ranks);

// Where the ranks of an unfinished run were, with their stacks from the innermost frame.
std::string format_positions(const Profile& profile);

}  // namespace pintick::report_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/stack_text.ipp"
#endif
