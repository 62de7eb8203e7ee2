#pragma once

#include <string>
#include <vector>

#include "pintick/records/report.hpp"
#include "tune/search.hpp"

namespace pintick::tools::tune {

// The series that holds the candidates that can win, the fastest first.
inline constexpr const char* ranking_name = "time by candidate";

// The ranking as a series, the verdict and the findings. `finished` is what Search::run returned.
Report make_search_report(const Search& search, bool finished);

// A report that has a tuning, for a terminal: the ranked table with its bars, the findings, and
// the line to paste.
std::string format_tuning(const Report& report);

// The first few, and how many more there are.
std::string join_truncated(std::vector<std::string> items);

}  // namespace pintick::tools::tune
