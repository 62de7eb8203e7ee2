#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "html/bars.hpp"
#include "html/host_names.hpp"
#include "html/series_kinds.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/cluster.hpp"
#include "pintick/catalogue/communication.hpp"
#include "pintick/catalogue/comparison.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/catalogue/node.hpp"
#include "pintick/stats/summary.hpp"
#include "plot/plot.hpp"
#include "support/format.hpp"

// Hosts, cores, regions and other things that stand side by side.
namespace pintick::tools::html {

inline Bar make_point_bar(const std::string& name, const Point& point, const std::string& unit) {
  Bar bar{name, {{"c0", point.value}}, {text::quantity(point.value, unit)}};
  bar.exact = format_precisely(point.value, unit);
  bar.low = point.low;
  bar.high = point.high;
  return bar;
}

// A column for each further figure that some point has.
inline void add_metrics(const Series& series, BarChart& chart) {
  using records_detail::PointValues;
  const auto add = [&](std::optional<double> PointValues::* metric, const char* heading,
                       std::string (*words)(double)) {
    const auto get = [&](const Point& point) { return point.metrics.values().*metric; };
    const auto has = [&](const Point& point) { return get(point).has_value(); };
    if (std::ranges::none_of(series.points, has)) return false;
    chart.headings.emplace_back(heading);
    for (std::size_t i = 0; i < chart.bars.size(); ++i)
      chart.bars[i].cells.push_back(words(get(series.points[i]).value_or(NAN)));
    chart.wide = chart.headings.size() > 3;
    return true;
  };
  if (add(&PointValues::before_seconds, "before", text::seconds))
    chart.below = render_remark("The tick is the time before: that of A, or of the smaller size.");
  add(&PointValues::lost_share, "share lost", text::percent);
  add(&PointValues::speedup, "speed-up", text::rounded);
  add(&PointValues::efficiency_share, "efficiency", text::percent);
}

inline void mark_regions(const Figures& figures, const Series& series, BarChart& chart) {
  using namespace catalogue;
  const Marks changes = figures.find_by_id({Slower::id, Faster::id, StoppedScaling::id});
  for (std::size_t i = 0; i < chart.bars.size(); ++i) {
    const Point& point = series.points[i];
    Bar& bar = chart.bars[i];
    bar.tick = point.metrics->before_seconds.value_or(0);
    const bool bracketed = bar.name.starts_with("(");
    bar.marks = figures.find_by_message(
        changes, tools::format("{} went from {} to {}",
                               bracketed ? bar.name.substr(1, bar.name.size() - 2) : bar.name,
                               text::seconds(bar.tick), text::seconds(point.value)));
  }
}

// Another file's findings say nothing about this series. Those of a comparison name no file, and
// are about B.
inline Marks select_series_findings(const Figures& figures, const Series& series,
                                    std::initializer_list<const char*> ids) {
  const std::string file = series.tags.file;
  return figures.find_by_id(ids, file == "B" ? "" : file);
}

// A host is marked in the charts of the probes that a finding names. If it can name none, the host
// is marked where it is slow.
inline void mark_hosts(const Figures& figures, const Series& series, BarChart& chart) {
  using namespace catalogue;
  // Healthy hosts scatter by less.
  constexpr double lagging_share = 0.04;
  const Marks by_probe = select_series_findings(figures, series, {SlowHost::id, Slower::id});
  const Marks warning_marks =
      joined(!series.tags.slot.empty() ? Marks() : by_probe,
             select_series_findings(figures, series,
                                    {HostDiffers::id, ForeignLoad::id, NoisyCore::id, Disturbed::id,
                                     Throttled::id, Swapping::id, LateRank::id, LastArrival::id}));
  const std::string probe = tools::format("{} on {} ", series.name, series.tags.slot);
  const Marks here = figures.find_by_message(by_probe, probe);
  chart.marks = joined(
      chart.marks,
      figures.find_by_message(select_series_findings(figures, series, {SlowSlot::id}), probe));
  std::vector<double> values;
  for (const Bar& bar : chart.bars) {
    if (bar.length() > 0) values.push_back(bar.length());
  }
  const double middle = values.empty() ? 0 : median(values);
  chart.headings.emplace_back("to median");
  for (std::size_t i = 0; i < chart.bars.size(); ++i) {
    Bar& bar = chart.bars[i];
    const double excess = bar.length() > 0 ? bar.length() / middle - 1 : NAN;
    const bool lags = (series.unit == "s" ? excess : -excess) > lagging_share;
    bar.cells.push_back(std::isnan(excess) ? "-" : tools::format("{:+.1f}%", 100 * excess));
    bar.marks = joined(bar.marks, figures.find_by_host(lags ? joined(here, warning_marks) : here,
                                                       series.points[i].label));
  }
}

inline void mark_cpus(const Figures& figures, const Series& series, BarChart& chart) {
  const Marks noise =
      select_series_findings(figures, series, {catalogue::NoisyCore::id, catalogue::Disturbed::id});
  for (std::size_t i = 0; i < chart.bars.size(); ++i) {
    const Point& point = series.points[i];
    chart.bars[i].marks = figures.find_by_host(figures.at(noise, point.x), point.label);
  }
}

inline BarChart render_series_chart(const Figures& figures, const Series& series,
                                    const Marks& marks) {
  const bool hosts = series.x == "host";
  const bool cpus = series.x == "cpu";
  BarChart chart{format_full_title(series) + (hosts  ? ", by host"
                                              : cpus ? ", by CPU"
                                                     : ""),
                 {series.x, get_quantity_name(series)}};
  chart.marks = marks;
  if (series.points.empty()) return chart;
  Names labels;
  for (const Point& point : series.points) labels.push_back(point.label);
  if (hosts || cpus) labels = remove_domain(labels);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    Point named{series.points[i].x};
    named.label = labels[i];
    chart.bars.push_back(
        make_point_bar(format_point_name(series, named), series.points[i], series.unit));
    chart.bars.back().marks = figures.at(marks, named.x);
  }
  add_metrics(series, chart);
  if (series.x == "region") mark_regions(figures, series, chart);
  if (hosts) mark_hosts(figures, series, chart);
  if (cpus) mark_cpus(figures, series, chart);
  if (series.description.benchmark == "os-core")
    chart.marks =
        joined(marks, select_series_findings(figures, series, {catalogue::NoisyCore::id}));
  if (hosts || cpus || series.x == "core" || series.x == "rank") chart.peer_unit = series.unit;
  for (Bar& bar : chart.bars) {
    if (figures.is_warning(bar.marks)) bar.parts[0].colour = "c5";
  }
  return chart;
}

inline std::string render_series_bars(Figures& figures, Topic topic) {
  constexpr std::size_t max_charts = 200;
  const Report& report = figures.report;
  std::vector<std::pair<std::string, BarChart>> charts;
  std::map<std::string, std::size_t> single_values;
  std::map<std::string, double> reach;
  std::size_t hidden = 0;
  for (std::size_t i = 0; i < report.series.size(); ++i) {
    const Series& series = report.series[i];
    if (get_topic(report, series) != topic || is_curve(series)) continue;
    const std::string scale = make_scale_key(series);
    // Runs that have one figure each share a chart.
    const bool lone = series.points.size() == 1 && series.x != "host" && series.x != "region";
    const bool joins = lone && single_values.contains(scale);
    if (!joins && charts.size() == max_charts) {
      ++hidden;
      continue;
    }
    BarChart chart = render_series_chart(figures, series, figures.find_by_series(i));
    for (const Bar& bar : chart.bars) reach[scale] = std::fmax(reach[scale], bar.reach());
    if (lone) {
      Bar& bar = chart.bars[0];
      bar.note = bar.name == series.name ? "" : bar.name;
      bar.name = chart.title;
      bar.marks = joined(bar.marks, chart.marks);
      chart.title = series.name;
      chart.headings[0] = "run";
      single_values.emplace(scale, charts.size());
    }
    if (joins) {
      charts[single_values[scale]].second.bars.push_back(chart.bars[0]);
    } else {
      charts.emplace_back(scale, chart);
    }
  }
  std::string out;
  for (auto& [scale, chart] : charts) {
    chart.full = reach[scale];
    out += draw(figures, chart);
  }
  return out + render_omitted_count(hidden, "more chart");
}

inline std::string render_measurement_bars(Figures& figures) {
  // A sweep has a measurement for each point, which would be a chart each.
  constexpr std::size_t max_measurements = 4;
  const std::vector<Result>& results = figures.report.measurements;
  std::string out;
  for (const Result& result : results) {
    if (result.hosts.size() < 2 || results.size() > max_measurements) continue;
    Series hosts{result.name, "host", "s"};
    for (const HostResult& host : result.hosts)
      hosts.points.push_back({0, host.mean, host.min, host.max, host.host});
    out += draw(figures, render_series_chart(figures, hosts, {}));
  }
  return out;
}

}  // namespace pintick::tools::html
