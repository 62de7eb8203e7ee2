#include "study/scaling.hpp"

#include <algorithm>
#include <cmath>

#include "pintick/base/units.hpp"
#include "pintick/catalogue/comparison.hpp"
#include "pintick/records/time_ratio.hpp"
#include "plot/plot.hpp"
#include "study/messages.hpp"
#include "support/format.hpp"

namespace pintick::tools {
namespace {

class ScalingCurve {
 public:
  explicit ScalingCurve(const Series& series) : series_(series), points_(series.points) {}

  double factor(std::size_t from, std::size_t to) const { return points_[to].x / points_[from].x; }

  // In work for a second. Under weak scaling, the work grows with the size.
  double speedup(std::size_t from, std::size_t to) const {
    const double ratio = points_[to].value / points_[from].value;
    return series_.unit != "s" ? ratio : (is_weak() ? factor(from, to) : 1) / ratio;
  }
  double efficiency(std::size_t at) const { return speedup(0, at) / factor(0, at); }

  // Karp and Flatt's: the share of the smallest run that Amdahl's law would take to be serial. NaN
  // where no share fits.
  double compute_serial_share(std::size_t at) const {
    const double share = (1 / speedup(0, at) - 1 / factor(0, at)) / (1 - 1 / factor(0, at));
    return !is_weak() && share >= 0 && share <= 1 ? share : NAN;
  }

  std::size_t find_last_efficient_index() const {
    using Rule = catalogue::Scaling;
    std::size_t last = 0;
    for (std::size_t i = 1; i < points_.size(); ++i) {
      if (efficiency(i) >= Rule::min_efficiency_share &&
          speedup(last, i) >= std::pow(1 + Rule::min_gain_share, std::log2(factor(last, i)))) {
        last = i;
      }
    }
    return last;
  }

  Finding make_summary_finding(std::size_t last) const {
    const std::size_t end = points_.size() - 1;
    std::string message =
        tools::format("{} goes from {} to {}: {}{}", format_series_title(series_), format_point(0),
                      format_point(end), compare::format_scaling(speedup(0, end), factor(0, end)),
                      is_weak()             ? ", if the problem grew with the size."
                      : series_.unit == "s" ? ", if all solved the same problem."
                                            : ".");
    std::size_t fastest = 0;
    for (std::size_t i = 1; i <= end; ++i) fastest = speedup(fastest, i) > 1 ? i : fastest;
    if (fastest != end && fastest != 0) message += " The best is " + format_point(fastest) + '.';
    if (fastest > 0 && compute_serial_share(fastest) >= 0) {
      message +=
          tools::format(" Up to {} it scales as if {} of the run on {} were serial.", size(fastest),
                        text::percent(compute_serial_share(fastest)), size(0));
    }
    message += " The last size worth paying for is " + size(last) +
               (last == 0 ? "." : ", at " + text::percent(efficiency(last)) + " efficiency.");
    return catalogue::Scaling::note(message, last == end ? "A larger size may still pay."
                                             : last == 0 && points_[0].x > 1
                                                 ? "Run on " + size(0) + ", and try fewer."
                                                 : "Run on " + size(last) + '.');
  }

  Finding make_stop_finding(std::size_t last) const {
    const std::size_t end = points_.size() - 1;
    const auto verdict = [this](std::size_t from, std::size_t to) {
      const double ratio = 1 / speedup(from, to);
      return TimeRatio{ratio, ratio, ratio, Replication::single_launches}.verdict();
    };
    bool slower = false;
    bool level = series_.unit == "s" && !is_weak() && series_.description.tool.empty();
    for (std::size_t i = 1; i <= end; ++i) {
      slower = slower || (i > last && verdict(last, i) == Verdict::first_faster);
      level = level && verdict(0, i) == Verdict::unclear;
    }
    const bool memory = series_.description.bound_by == BoundBy::memory;
    const bool wasteful = efficiency(end) < catalogue::Scaling::min_efficiency_share;
    return catalogue::StoppedScaling::warning_if(
        slower || (wasteful && !level && !memory),
        tools::format("{} goes from {} to {}: {} for that step, and {} overall.",
                      format_series_title(series_), format_point(last), format_point(last + 1),
                      compare::format_scaling(speedup(last, last + 1), factor(last, last + 1)),
                      text::percent(efficiency(last + 1))),
        level ? "If the problem grew with the size, put \"weak scaling\" above the table."
        : series_.description.tool.empty()
            ? "Profile both sizes with pintick run --profile, and compare them."
            : "Use " + size(last) + ", or a larger problem.",
        level ? "The time hardly changes, as in good weak scaling or in a program that is serial."
        : slower
            ? "Serial work alone cannot slow a run. Communication grows, or threads share cores."
        : memory ? "The memory's bandwidth is used up, which is ordinary."
                 : "");
  }

 private:
  bool is_weak() const { return series_.tags.scaling == records_detail::ScalingKind::weak; }
  std::string size(std::size_t at) const { return format_point_name(series_, {points_[at].x}); }
  std::string format_point(std::size_t at) const {
    return text::quantity(points_[at].value, series_.unit) + " on " + size(at);
  }

  const Series& series_;
  const std::vector<Point>& points_;
};

bool needs_verdict(const Series& series) {
  const auto kind = series.tags.scaling;
  if (!kind || kind == records_detail::ScalingKind::part || series.points.size() < 2) return false;
  double size = 0;
  for (const Point& point : series.points) {
    if (!fits_log_axes(point) || point.x <= size || point.metrics->speedup.has_value())
      return false;
    size = point.x;
  }
  return true;
}

// Layouts of the same cores have no efficiency, only a best.
Finding diagnose_layouts(Series& series, std::size_t index) {
  const Point first = series.points[0];
  const auto speedup = [&](const Point& point) {
    return series.unit == "s" ? first.value / point.value : point.value / first.value;
  };
  const Point* best = &first;
  for (Point& point : series.points) {
    point.metrics.edit().speedup = speedup(point);
    if (speedup(point) > speedup(*best)) best = &point;
  }
  Finding finding = catalogue::Scaling::note(
      tools::format(
          "{} is for layouts of the same cores, and says nothing of scaling. The best is {} on {}.",
          format_series_title(series), text::quantity(best->value, series.unit), best->label),
      "Add rows with other counts of cores to see how it scales.");
  finding.series = static_cast<int>(index);
  return finding;
}

}  // namespace

ScalingVerdict diagnose_scaling_curve(Series& series, std::size_t index) {
  const ScalingCurve curve(series);
  for (std::size_t i = 0; i < series.points.size(); ++i) {
    records_detail::PointMetrics& metrics = series.points[i].metrics;
    metrics.edit().speedup = curve.speedup(0, i);
    metrics.edit().efficiency_share = curve.efficiency(i);
    if (i > 0 && curve.compute_serial_share(i) >= 0)
      metrics.edit().serial_share = curve.compute_serial_share(i);
  }
  const std::size_t last = curve.find_last_efficient_index();
  Findings found = {curve.make_summary_finding(last)};
  if (last + 1 < series.points.size()) found.push_back(curve.make_stop_finding(last));
  for (std::size_t i = 0; i < found.size(); ++i) {
    found[i].series = static_cast<int>(index);
    found[i].at = series.points[last + i].x;
  }
  return {last, found};
}

void add_scaling_verdicts(Report& report) {
  for (std::size_t i = 0; i < report.series.size(); ++i) {
    Series& series = report.series[i];
    if (!needs_verdict(series)) continue;
    report.add(series.x == "layout" ? Findings{diagnose_layouts(series, i)}
                                    : diagnose_scaling_curve(series, i).findings);
  }
}

}  // namespace pintick::tools
