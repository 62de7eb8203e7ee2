#pragma once

#include <algorithm>
#include <cstddef>

#include "pintick/base/finite.hpp"
#include "pintick/base/named.hpp"
#include "pintick/base/table.hpp"
#include "pintick/base/units.hpp"
#include "pintick/report/series_table.hpp"
#include "pintick/report/shared_table.hpp"
#include "pintick/topology/job.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

// Intervals and labels need a table of their own.
inline bool can_share_table(const Series& series) {
  for (std::size_t i = 0; i < series.points.size(); ++i) {
    const Point& point = series.points[i];
    if (!point.label.empty() || !base_detail::is_finite(point.x) ||
        (i > 0 && point.x <= series.points[i - 1].x)) {
      return false;
    }
  }
  return series.x != "run" && !IntervalColumn(series).shown();
}

PINTICK_INLINE std::vector<std::vector<const Series*>> group_series_by_table(
    const std::vector<Series>& all) {
  constexpr std::size_t max_column_count = 7;
  std::vector<std::string> keys;
  for (const Series& series : all) {
    keys.push_back(can_share_table(series) ? series.name + '\n' + series.x + '\n' + series.unit
                                           : std::to_string(keys.size()));
  }
  std::vector<std::vector<const Series*>> tables;
  for (const std::vector<std::size_t>& group : topology_detail::group_equal(keys)) {
    for (std::size_t i = 0; i < group.size(); ++i) {
      if (i % max_column_count == 0) tables.emplace_back();
      tables.back().push_back(&all[group[i]]);
    }
  }
  return tables;
}

PINTICK_INLINE std::string format_shared_table(const std::vector<const Series*>& runs) {
  const Series& first = *runs.front();
  Tags shared;
  for (const auto& tag : first.tags) {
    bool is_common = true;
    for (const Series* run : runs) is_common = is_common && run->tags.get(tag.name) == tag.value;
    if (is_common) shared.set(tag.name, tag.value);
  }
  std::vector<std::string> header(1, first.x);
  std::vector<double> xs;
  for (const Series* run : runs) {
    Tags own;
    for (const auto& tag : run->tags) {
      if (!shared.has(tag.name) && tag.name != "guessed_from" && tag.name != "partners")
        own.set(tag.name, tag.value);
    }
    header.push_back(own.empty() ? "run " + std::to_string(header.size()) : format_tags(own));
    for (const Point& point : run->points) xs.push_back(point.x);
  }
  std::sort(xs.begin(), xs.end());
  xs.erase(std::unique(xs.begin(), xs.end()), xs.end());

  text::Table table(header, 0);
  std::vector<std::size_t> next(runs.size());
  for (const double x : xs) {
    std::vector<std::string> row(1, format_metric(first.x, x));
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const std::vector<Point>& points = runs[i]->points;
      const bool has = next[i] < points.size() && points[next[i]].x == x;
      row.push_back(has ? text::quantity(points[next[i]++].value, first.unit) : "-");
    }
    table.add(row);
  }
  return text::wrap(first.name + (shared.empty() ? "" : " (" + format_tags(shared) + ')'), "  ") +
         table.str();
}

}  // namespace pintick::report_detail
PINTICK_DETAIL_END_UNTIMED
