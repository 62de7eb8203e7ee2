#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "html/curve_chart.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/curves.hpp"
#include "pintick/rules/curves.hpp"
#include "plot/plot.hpp"
#include "support/format.hpp"

// Which curves share a chart.
namespace pintick::tools::html {

// Adds the curves against ranks or pairs that the rules judged, and moves their findings there.
inline void add_count_curves(Report& report) {
  std::map<std::pair<int, double>, int> curve_with;  // By a point's run and count.
  std::map<std::string, int> curve_starting;         // By the words of a `scaling-fit`.
  const auto may_start = [&](const Point& point, int index) {
    curve_starting.emplace(tools::format(" goes from {} on {} ranks", text::seconds(point.value),
                                         text::exact(point.x)),
                           index);
  };
  for (std::size_t i = 0; i < report.series.size(); ++i) {
    const Series& series = report.series[i];
    if (series.x != "ranks" || !is_curve(series)) continue;
    for (const Point& point : series.points) may_start(point, static_cast<int>(i));
  }
  for (Series curve : count_curves(report)) {
    if (std::ranges::count_if(curve.points, fits_log_axes) < 2) continue;
    const int index = static_cast<int>(report.series.size());
    for (Point& point : curve.points) {
      const int source = static_cast<int>(point.metrics->series.value_or(0));
      const Series& run = report.series[static_cast<std::size_t>(source)];
      curve_with[{source, point.x}] = index;
      point.label = format_series_title(run);
      const auto taken =
          std::ranges::find_if(run.points, [&](const Point& p) { return p.value == point.value; });
      if (run.x == "bytes" && taken != run.points.end())
        point.label += ", " + text::bytes(taken->x);
      may_start(point, index);
    }
    curve.tags.joined = "runs";
    report.series.push_back(curve);
  }
  for (Finding& finding : report.findings) {
    if (finding.id == catalogue::ScalingFit::id && !finding.series) {
      const std::size_t from =
          std::min(finding.message.find(" goes from "), finding.message.size());
      const auto curve = curve_starting.find(
          finding.message.substr(from, finding.message.find(" to ", from) - from));
      if (curve != curve_starting.end()) finding.series = curve->second;
    } else if (is_about_count(finding) && finding.series && finding.at) {
      const auto curve = curve_with.find({*finding.series, *finding.at});
      if (curve != curve_with.end()) finding.series = curve->second;
    }
  }
}

// In the order in which their keys first appear.
inline std::vector<Curves> grouped(const Report& report, const Curves& curves,
                                   std::string (*make_point_key)(const Series&)) {
  std::vector<Curves> groups;
  std::map<std::string, std::size_t> places;
  for (const std::size_t index : curves) {
    const auto [place, added] =
        places.try_emplace(make_point_key(report.series[index]), groups.size());
    if (added) groups.emplace_back();
    groups[place->second].push_back(index);
  }
  return groups;
}

class CurveCharts {
 public:
  CurveCharts(Figures& figures, Topic topic) : figures_(figures), report_(figures.report) {
    Curves curves;
    for (std::size_t i = 0; i < report_.series.size(); ++i) {
      const Series& series = report_.series[i];
      if (get_topic(report_, series) == topic && is_curve(series)) curves.push_back(i);
    }
    // A curve that joins runs sums up the charts of those runs, and so stands before them.
    std::stable_partition(curves.begin(), curves.end(),
                          [&](std::size_t i) { return !report_.series[i].tags.joined.empty(); });
    for (const Curves& alike : grouped(report_, curves, make_scale_key)) add_similar_curves(alike);
  }

  std::string str() const {
    return out_ + render_omitted_count(charts_ - std::min(charts_, max_charts), "more chart");
  }

 private:
  static constexpr std::size_t max_charts = 200;

  static std::string file_of(const Series& series) { return series.tags.file; }

  // Several files get one chart together if they fit, and one each, all with the same axes.
  void add_similar_curves(const Curves& alike) {
    const Axes axes(report_, alike, false);
    const std::vector<Curves> files = grouped(report_, alike, file_of);
    const bool together = files.size() > 1 && alike.size() <= colours;
    const bool compared = files.size() == 2 && file_of(report_.series[alike[0]]) == "A";
    if (together) add(alike, axes, alike, compared ? ", A and B" : ", all files");
    if (together && compared) return;
    for (const Curves& own : files) {
      const std::string file = file_of(report_.series[own[0]]);
      const std::size_t parts = (own.size() + colours - 1) / colours;
      for (std::size_t part = 0; part < parts; ++part) {
        Curves some;
        for (std::size_t i = part * own.size() / parts; i < (part + 1) * own.size() / parts; ++i)
          some.push_back(own[i]);
        const std::string suffix = (file.empty() ? "" : ", " + file) +
                                   (parts > 1 ? tools::format(" ({} of {})", part + 1, parts) : "");
        add(some, axes, together ? alike : some, suffix);
        add_cliffs(some, together ? alike : some, suffix);
      }
    }
  }

  // Over four decades, a fifth lost from the top is a few pixels.
  void add_cliffs(const Curves& curves, const Curves& colours_of, const std::string& suffix) {
    Curves cliffs;
    for (const std::size_t index : curves) {
      const Marks marks = figures_.find_by_series(index);
      if (std::ranges::any_of(marks, [&](std::size_t i) {
            return report_.findings[i].id == catalogue::BandwidthCliff::id;
          })) {
        cliffs.push_back(index);
      }
    }
    if (!cliffs.empty())
      add(cliffs, Axes(report_, cliffs, true), colours_of, suffix + ", on a linear scale");
  }

  void add(const Curves& curves, const Axes& axes, const Curves& colours_of,
           const std::string& suffix) {
    if (++charts_ <= max_charts)
      out_ += CurveChart(figures_, curves, axes, colours_of).draw(suffix);
  }

  Figures& figures_;
  const Report& report_;
  std::string out_;
  std::size_t charts_ = 0;
};

}  // namespace pintick::tools::html
