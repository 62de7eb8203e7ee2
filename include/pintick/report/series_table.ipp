#pragma once

#include <cmath>
#include <vector>

#include "pintick/base/finite.hpp"
#include "pintick/base/table.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/report/series_table.hpp"
#include "pintick/stats/interval_text.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

PINTICK_INLINE std::string format_metric(const std::string& name, double value) {
  if (!base_detail::is_finite(value)) return "-";
  if (name.ends_with("seconds")) return text::seconds(value);
  if (name.ends_with("bytes")) return text::bytes(value);
  if (name.ends_with("share")) return text::percent(value);
  if (name.ends_with("flop_per_second")) return text::quantity(value, "flop/s");
  if (name.ends_with("per_second")) return text::quantity(value, "/s");
  return value == std::floor(value) ? text::exact(value) : text::rounded(value);
}

PINTICK_INLINE std::string format_metric_heading(std::string name) {
  // The cells show these units themselves.
  for (const std::string unit : {"_seconds", "_bytes", "_flop_per_second", "_per_second"}) {
    if (name.ends_with(unit)) name.resize(name.size() - unit.size());
  }
  return text::join(text::split(name, '_'), " ");
}

PINTICK_INLINE IntervalColumn::IntervalColumn(const Series& series) : unit_(series.unit) {
  bool first = true;
  for (const Point& point : series.points) {
    shown_ = shown_ || is_wide(point);
    if (!has_interval(point)) continue;
    if (first) shared_confidence_ = format_confidence(point);
    if (format_confidence(point) != shared_confidence_) shared_confidence_.clear();
    first = false;
  }
}

PINTICK_INLINE std::string IntervalColumn::heading() const {
  return shared_confidence_.empty() ? "interval" : shared_confidence_ + " interval";
}

PINTICK_INLINE std::string IntervalColumn::cell(const Point& point) const {
  if (!has_interval(point)) return "-";
  const std::string own =
      format_confidence(point) == shared_confidence_ ? "" : " (" + format_confidence(point) + ')';
  return stats_detail::interval_text(point.low, point.high, unit_) + own;
}

PINTICK_INLINE bool IntervalColumn::is_wide(const Point& point) {
  return !base_detail::is_nan(point.low) && !base_detail::is_nan(point.high) &&
         point.low < point.high;
}

PINTICK_INLINE std::string IntervalColumn::format_confidence(const Point& point) {
  return base_detail::is_positive(point.confidence.value_or(0))
             ? stats_detail::confidence_text(*point.confidence)
             : "";
}

PINTICK_INLINE std::string format_tags(const Tags& tags) {
  std::vector<std::string> parts;
  for (const auto& tag : tags) parts.push_back(format_metric_heading(tag.name) + ' ' + tag.value);
  return text::join(parts, ", ");
}

PINTICK_INLINE std::string format_series_table(const Series& series) {
  bool labelled = false;
  const IntervalColumn intervals(series);
  Metrics columns;
  for (const Point& point : series.points) {
    labelled = labelled || !point.label.empty();
    for (const auto& metric : point.metrics) {
      if (columns.size() < 16) columns.set(metric.name, 0);
    }
  }
  // The x of a host or a kernel is only its position in the list.
  const bool numbered = !labelled || (series.x != "host" && series.x != "kernel");

  std::vector<std::string> header;
  if (labelled) header.push_back(numbered ? "" : series.x);
  if (numbered) header.push_back(series.x);
  header.push_back(series.unit == "s" ? "time" : "rate");
  if (intervals.shown()) header.push_back(intervals.heading());
  for (const auto& column : columns) header.push_back(format_metric_heading(column.name));

  text::Table table(header, labelled ? 1 : 0);
  for (const Point& point : series.points) {
    std::vector<std::string> row;
    if (labelled) row.push_back(point.label);
    if (numbered) row.push_back(format_metric(series.x, point.x));
    row.push_back(text::quantity(point.value, series.unit));
    if (intervals.shown()) row.push_back(intervals.cell(point));
    const Metrics metrics = point.metrics;
    for (const auto& column : columns) {
      const bool known = metrics.has(column.name);
      row.push_back(known ? format_metric(column.name, metrics.get(column.name)) : "-");
    }
    table.add(row);
  }
  const std::string tags = series.tags.empty() ? "" : " (" + format_tags(series.tags) + ')';
  return text::wrap(series.name + tags, "  ") + table.str();
}

}  // namespace pintick::report_detail
PINTICK_DETAIL_END_UNTIMED
