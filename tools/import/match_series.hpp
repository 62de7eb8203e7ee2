#pragma once

#include <string>
#include <vector>

#include "pintick/records/report.hpp"

// Finds which series of two results belong together.
namespace pintick::tools::compare {

// The runs of one benchmark in one file, as one series: the median, between the extremes.
struct Runs {
  Series series;
  std::size_t count = 0;
  bool matched = false;
};

using PointKey = std::pair<double, std::string>;

PointKey make_point_key(const Series& series, const Point& point);

// Matching starts strict. Each later round forgives more, for what is still unmatched.
enum class Match { all_tags, benchmark, axes };

std::string make_series_key(const Series& series, Match match);

std::vector<Runs> group_runs(const Report& report);

std::vector<std::pair<Runs*, Runs*>> match_runs(std::vector<Runs>& a, std::vector<Runs>& b);

}  // namespace pintick::tools::compare
