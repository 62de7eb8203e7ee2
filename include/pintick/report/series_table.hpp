#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/base/named.hpp"
#include "pintick/records/series.hpp"

namespace pintick::report_detail {

std::string format_metric(const std::string& name, double value);

std::string format_metric_heading(std::string name);

// A table's intervals. The heading gives their confidence if all share it, and otherwise each cell.
class IntervalColumn {
 public:
  explicit IntervalColumn(const Series& series);

  bool shown() const { return shown_; }
  std::string heading() const;
  std::string cell(const Point& point) const;

 private:
  static bool is_wide(const Point& point);
  static std::string format_confidence(const Point& point);
  static bool has_interval(const Point& point) {
    return is_wide(point) || !format_confidence(point).empty();
  }

  std::string unit_;
  std::string shared_confidence_;
  bool shown_ = false;
};

std::string format_tags(const Tags& tags);

std::string format_series_table(const Series& series);

}  // namespace pintick::report_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/series_table.ipp"
#endif
