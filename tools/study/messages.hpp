#pragma once

#include <string>

#include "pintick/records/report.hpp"
#include "pintick/records/time_ratio.hpp"

// The phrases and figures that all comparisons share.
namespace pintick::tools::compare {

inline constexpr const char* repeat_advice =
    "Launch each side three times or more, in turn, to tell a small change from drift.";

// "25% slower" or "3.1x faster", from the ratio of the later time to the earlier.
std::string format_change(double slowdown);

// "15%": the least change that one launch of each side can show.
std::string format_min_change();

std::string format_speedup(double speedup);

std::string format_scaling(double speedup, double rank_factor);

// 0 where the result does not say.
int count_ranks(const Report& report);

}  // namespace pintick::tools::compare
