#include "plot/plot.hpp"

#include <algorithm>
#include <map>

#include "pintick/base/units.hpp"
#include "pintick/catalogue/curves.hpp"
#include "support/format.hpp"

namespace pintick::tools {

std::string format_series_title(const Series& series) {
  std::string title = series.name;
  for (const auto& [name, value] : series.tags) {
    if (name == "ranks" || name == "pairs" || name == "threads") {
      title +=
          tools::format(", {} {}", value, value == "1" ? name.substr(0, name.size() - 1) : name);
    } else if (name == "run" || name == "group" || name == "bytes" || name == "buffers" ||
               name == "from_cpu") {
      title += tools::format(", {} {}", name, value);
    } else if (name == "file" || name == "mode" || name == "policy" || name == "stores" ||
               name == "slot") {
      title += ", " + value;
    }
  }
  return title;
}

std::string format_axis_value(const Series& series, double x) {
  return series.x == "bytes" ? text::bytes(x) : tools::format("{:.6g}", x);
}

std::string format_point_name(const Series& series, const Point& point) {
  const bool plural = series.x.ends_with("s");
  if (!point.label.empty() && !plural && series.x != "cpu") return point.label;
  if (series.x == "run") return series.name;
  const std::string x = format_axis_value(series, point.x);
  const std::string noun = plural && x == "1" ? series.x.substr(0, series.x.size() - 1) : series.x;
  return (point.label.empty() ? "" : point.label + ", ") + (series.x == "bytes" ? x
                                                            : plural ? x + ' ' + noun
                                                                     : series.x + ' ' + x);
}

bool fits_log_axes(const Point& p) {
  return p.x > 1e-100 && p.x < 1e100 && p.value > 1e-100 && p.value < 1e100;
}

bool is_categorical(const Series& series) {
  for (const char* name : {"host", "cpu", "core", "rank", "run", "region"}) {
    if (series.x == name) return true;
  }
  const auto& points = series.points;
  return std::ranges::count_if(points, fits_log_axes) < 2 ||
         std::ranges::all_of(points, [](const Point& p) { return !p.label.empty(); });
}

bool is_about_count(const Finding& finding) {
  return finding.id == catalogue::ScalingBreak::id || finding.id == catalogue::PairSaturation::id;
}

bool is_about_axis(const Finding& finding, const Series& series) {
  return !is_about_count(finding) || series.x == "ranks" || series.x == "pairs";
}

std::vector<Plot> group_into_plots(const Report& report, std::size_t curves_per_plot) {
  std::vector<Plot> plots;
  std::map<std::string, std::size_t> latest;
  std::map<int, std::size_t> plot_of_series;
  for (std::size_t i = 0; i < report.series.size(); ++i) {
    const Series& series = report.series[i];
    if (is_categorical(series)) continue;
    const auto [entry, added] =
        latest.try_emplace(tools::format("{}\n{}\n{}", series.name, series.x, series.unit));
    if (added || plots[entry->second].series.size() == curves_per_plot) {
      entry->second = plots.size();
      plots.emplace_back();
    }
    plots[entry->second].series.push_back(i);
    plot_of_series[static_cast<int>(i)] = entry->second;
  }
  for (std::size_t i = 0; i < report.findings.size(); ++i) {
    const Finding& finding = report.findings[i];
    // With one curve, a finding need not say which it means.
    const auto plot =
        plot_of_series.find(finding.series.value_or(report.series.size() == 1 ? 0 : -1));
    if (!finding.at || plot == plot_of_series.end()) continue;
    if (is_about_axis(finding, report.series[static_cast<std::size_t>(plot->first)]))
      plots[plot->second].findings.push_back(i);
  }
  return plots;
}

const Point* find_nearest_point(const Series& series, double x) {
  const Point* nearest = nullptr;
  for (const Point& point : series.points) {
    if (!fits_log_axes(point)) continue;
    if (!nearest || std::fabs(point.x - x) < std::fabs(nearest->x - x)) nearest = &point;
  }
  return nearest;
}

}  // namespace pintick::tools
