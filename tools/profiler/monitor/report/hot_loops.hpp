#pragma once

#include <span>

#include "monitor/report/reading.hpp"
#include "monitor/report/user_code.hpp"
#include "profiles/rows.hpp"

namespace pintick::profiler {

// The size of the memory from which each list of addresses was drawn, with overlaps counted once.
// It ignores a list that is too short.
double estimate_footprint(std::span<std::vector<Word>> streams);

void add_hot_loops(const Reading& reading, const Samples& samples, const UserCode& user_code,
                   int core_count, tools::ProfileLists& lists);

}  // namespace pintick::profiler
