#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "pintick/records/report.hpp"

// What the terminal's plots and the page's charts share.
namespace pintick::tools {

// "allreduce, 8 ranks, run 2": the name with the tags that tell curves apart.
std::string format_series_title(const Series& series);

// A figure on the x axis, without the axis's name.
std::string format_axis_value(const Series& series, double x);

// "4 KiB", "16 ranks", or the point's label.
std::string format_point_name(const Series& series, const Point& point);

bool fits_log_axes(const Point& p);

// Whether the points are things to set side by side, such as hosts, rather than steps of a sweep.
bool is_categorical(const Series& series);

// Whether its `at` counts ranks or pairs. Its series may be just the run with that count.
bool is_about_count(const Finding& finding);

// Whether the finding's `at` is a place on the series' x axis.
bool is_about_axis(const Finding& finding, const Series& series);

// Curves with one name and the same axes, by their index in the report, and what was found on them.
struct Plot {
  std::vector<std::size_t> series;
  std::vector<std::size_t> findings;
};

std::vector<Plot> group_into_plots(const Report& report, std::size_t curves_per_plot);

// The curve's point nearest to x, among those that can be drawn.
const Point* find_nearest_point(const Series& series, double x);

// Maps a range of values onto 0 to 1.
class Scale {
 public:
  explicit Scale(bool logarithmic) : logarithmic_(logarithmic) {}

  void include(double value) {
    low = std::fmin(low, value);
    high = std::fmax(high, value);
  }
  double operator()(double value) const {
    if (!(high > low)) return 0.5;
    const double place =
        logarithmic_ ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
    return std::fmax(0, std::fmin(1, place));
  }

  double low = HUGE_VAL;
  double high = -HUGE_VAL;

 private:
  bool logarithmic_;
};

}  // namespace pintick::tools
