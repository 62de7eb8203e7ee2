#pragma once

#include <cmath>
#include <map>
#include <string>

#include "html/curves.hpp"
#include "html/profile.hpp"

#include "pintick/base/units.hpp"
#include "pintick/catalogue/comparison.hpp"
#include "plot/plot.hpp"
#include "study/launch_set.hpp"

// A study over several sizes or launches.
namespace pintick::tools::html {

inline std::string render_efficiency_by_size(Figures& figures, std::size_t index) {
  const double least = catalogue::Scaling::min_efficiency_share;
  const Series& series = figures.report.series[index];
  BarChart chart{format_series_title(series) + ": efficiency",
                 {"size", "efficiency", "speed-up", get_quantity_name(series)},
                 1};
  for (const Point& point : series.points) {
    const double efficiency = point.metrics->efficiency_share.value_or(NAN);
    if (std::isnan(efficiency)) continue;
    chart.bars.push_back(
        {format_point_name(series, point),
         {{efficiency < least ? "c5" : "c2", efficiency}},
         {text::percent(efficiency), text::rounded(point.metrics->speedup.value_or(0)),
          text::quantity(point.value, series.unit)},
         figures.at(figures.find_by_series(index), point.x)});
    chart.bars.back().tick = least;
  }
  chart.below = render_remark("Against the smallest size. Under the tick, at " +
                              text::percent(least) + ", a size is not worth paying for.");
  return draw(figures, chart);
}

inline std::string render_split_by_launch(Figures& figures) {
  std::multimap<double, Bar> by_cores;
  for (const Report& launch : figures.report.launches) {
    if (!launch.profile || launch.profile->split.empty()) continue;
    const LaunchSize size = get_launch_size(launch);
    Bar bar = make_split_bar(launch.profile->split);
    bar.name = size.name();
    bar.note = launch.about.file + (is_finished(launch) ? "" : ", unfinished");
    bar.cells = {text::seconds(bar.length()),
                 text::percent(launch.profile->efficiency.parallel.value_or(NAN))};
    by_cores.emplace(drawn(size.cores), bar);
  }
  if (by_cores.size() < 2) return "";
  BarChart chart{"Where the time of all cores went, by launch",
                 {"launch", "all cores' time", "parallel efficiency"}};
  for (const auto& entry : by_cores) chart.bars.push_back(entry.second);
  chart.wide = true;
  chart.below =
      render_split_legend(chart.bars) +
      render_remark("With perfect scaling of one problem, all bars would be equally long.");
  return draw(figures, chart);
}

inline std::string render_scaling_figures(Figures& figures) {
  constexpr std::size_t max_tables = 50;
  const Report& report = figures.report;
  std::string out = CurveCharts(figures, Topic::scaling).str();
  std::size_t tables = 0;
  for (std::size_t i = 0; i < report.series.size(); ++i) {
    const Series& series = report.series[i];
    if (get_topic(report, series) == Topic::scaling && is_curve(series) && ++tables <= max_tables)
      out += render_efficiency_by_size(figures, i);
  }
  return out + render_split_by_launch(figures);
}

}  // namespace pintick::tools::html
