#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/report.hpp"
#include "pintick/records/result.hpp"

namespace pintick {

// first, 2 first, 4 first, ... up to last. Throws Error unless 0 < first <= last.
std::vector<std::size_t> doublings(std::size_t first, std::size_t last);

}  // namespace pintick

namespace pintick::measure_detail {

// Adds a result to a sweep's report, and its point to the report's one curve.
void add_point(Report& report, const std::string& name, const std::string& x_name, double x,
               const Result& result);

}  // namespace pintick::measure_detail

namespace pintick {

// Calls measure_at(x), which returns a Result, for each value in order, and makes a curve of the
// results. It is for points that cannot exist side by side; Loop::sweep interleaves the others.
template <class Values = std::vector<std::size_t>, class MeasureAt>
Report sweep(const std::string& name, const std::string& x_name, const Values& values,
             MeasureAt&& measure_at) {
  Report report;
  for (const auto& value : values) {
    measure_detail::add_point(report, name, x_name, static_cast<double>(value), measure_at(value));
  }
  return report;
}

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/measure/sweep.ipp"
#endif
