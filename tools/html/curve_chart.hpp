#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "html/figures.hpp"
#include "html/labels.hpp"
#include "html/series_kinds.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "plot/plot.hpp"
#include "support/format.hpp"

namespace pintick::tools::html {

// Series, by their index in the report.
using Curves = std::vector<std::size_t>;

// Axes that hold every point of some curves. Values go on a log scale, or on a linear one from 0.
struct Axes {
  Axes(const Report& report, const Curves& curves, bool from_zero)
      : linear(from_zero), up(!from_zero) {
    for (const std::size_t index : curves) {
      for (const Point& point : report.series[index].points) {
        if (!fits_log_axes(point)) continue;
        across.include(point.x);
        if (xs.size() <= few_xs) xs.insert(point.x);
        // A wild interval must not flatten the curve.
        up.include(std::fmin(point.value, std::fmax(point.low, point.value / 2)));
        up.include(std::fmax(point.value, std::fmin(point.high, point.value * 2)));
      }
    }
    const double margin = linear ? 1.08 : std::fmax(1.15, std::pow(up.high / up.low, 0.04));
    up.low = linear ? 0 : up.low / margin;
    up.high *= margin;
  }

  // Counts are marked where they were measured, and sizes at powers of two.
  std::vector<double> make_x_ticks(bool sizes) const {
    if (!sizes && xs.size() <= few_xs) return {xs.begin(), xs.end()};
    std::vector<double> ticks;
    for (double tick = std::exp2(std::ceil(std::log2(across.low))); tick <= across.high; tick *= 2)
      ticks.push_back(tick);
    return ticks.size() < 2 ? std::vector<double>{across.low, across.high} : ticks;
  }

  std::vector<double> make_y_ticks() const {
    std::vector<double> ticks;
    if (linear || up.high < 8 * up.low) {
      const double span = up.high - up.low;
      const double decade = std::pow(10, std::floor(std::log10(span / 3)));
      const double step = decade * (span / decade > 15 ? 5 : span / decade > 6 ? 2 : 1);
      for (double n = std::ceil(up.low / step); n * step <= up.high; ++n) ticks.push_back(n * step);
      return ticks;
    }
    const bool many_decades = up.high > 300 * up.low;
    for (double power = std::floor(std::log10(up.low)); power <= std::log10(up.high); ++power) {
      for (const double step : {1, 2, 5}) {
        const double tick = step * std::pow(10, power);
        if (tick >= up.low && tick <= up.high && (step == 1 || !many_decades))
          ticks.push_back(tick);
      }
    }
    return ticks;
  }

  static constexpr std::size_t few_xs = 16;
  bool linear;
  Scale across{true};
  Scale up;
  std::set<double> xs;
};

// Up to `colours` curves, with their intervals, their findings and their values.
class CurveChart {
 public:
  // `colours_of` lists the curves whose colours these keep, and may be `curves` itself.
  CurveChart(Figures& figures, const Curves& curves, const Axes& axes, const Curves& colours_of)
      : figures_(figures),
        curves_(curves),
        axes_(axes),
        colour_series_(colours_of),
        first_(series(0)) {
    for (const double tick : axes_.make_y_ticks())
      left_ = std::fmax(left_, 8 + estimate_label_width(text::quantity(tick, first_.unit)));
    for (std::size_t i = 0; i < curves_.size(); ++i) {
      names_.push_back(format_name(i));
      for (const Point& point : series(i).points) {
        if (!fits_log_axes(point)) ++undrawn_;
        if (!std::isfinite(point.x)) continue;
        std::string& cell = values_.try_emplace(point.x, curves_.size()).first->second[i];
        cell += (cell.empty() ? "" : "; ") + format_precisely(point.value, first_.unit) +
                (point.label.empty() ? "" : " (" + point.label + ')');
      }
    }
  }

  std::string draw(const std::string& suffix) const {
    std::string shapes = render_x_axis() + render_y_axis();
    std::string entries;
    Marks marks;
    for (std::size_t i = 0; i < curves_.size(); ++i) {
      shapes += render_with_class("g", get_style(i), curve(series(i)));
      entries += render_legend_entry("line " + get_style(i), names_[i]);
      marks = joined(marks, figures_.find_by_series(curves_[i]));
    }
    const char* figure = get_quantity_name(first_);
    const std::string title =
        (text::lower(first_.name).ends_with(figure) ? first_.name : first_.name + ": " + figure) +
        " against " + first_.x + suffix;
    const std::string gaps =
        undrawn_ == 0 ? ""
                      : text::count(undrawn_, "point") + " at 0 or without a value: not drawn.";
    return figures_.figure(title,
                           render_svg(height, title, shapes + tips() + render_badges()) +
                               key(entries) + render_remark(gaps) + values(),
                           marks);
  }

 private:
  static constexpr double height = 276;
  static constexpr double right = chart_width - 14;
  static constexpr double ceiling = 12;
  static constexpr double bottom = 250;
  // More would merge into the line.
  static constexpr std::size_t max_dots = 128;
  static constexpr std::size_t max_values = 1000;

  const Series& series(std::size_t i) const { return figures_.report.series[curves_[i]]; }
  double map_x(double x) const { return left_ + 8 + axes_.across(x) * (right - left_ - 8); }
  double map_y(double value) const { return bottom - axes_.up(value) * (bottom - ceiling); }

  // The caption names a file that all the curves are from.
  std::string format_title(std::size_t i) const {
    const std::string file = series(i).tags.file;
    const bool one_file = std::ranges::all_of(curves_, [&](std::size_t index) {
      return figures_.report.series[index].tags.file == file;
    });
    if (!one_file) return format_full_title(series(i));
    Series plain = series(i);
    plain.tags.file.clear();
    return format_full_title(plain);
  }

  // Curves with the same title are told apart by their other tags, or else by number.
  std::string format_name(std::size_t i) const {
    const std::string title = format_title(i);
    for (std::size_t other = 0; other < curves_.size(); ++other) {
      if (other == i || format_title(other) != title) continue;
      for (const auto& tag : series(i).tags) {
        if (series(other).tags.get(tag.name) != tag.value)
          return tools::format("{}, {} {}", title, tag.name, tag.value);
      }
      return tools::format("{} ({})", title, i + 1);
    }
    return title;
  }

  // A path within a host is dashed.
  std::string get_style(std::size_t i) const {
    const auto place = std::find(colour_series_.begin(), colour_series_.end(), curves_[i]);
    return colour(static_cast<std::size_t>(place - colour_series_.begin())) +
           (series(i).description.path == MessagePath::intra ? " dashed" : "");
  }

  std::string render_x_axis() const {
    const bool sizes = first_.x == "bytes";
    std::string out;
    double free_from = 0;
    for (const double tick : axes_.make_x_ticks(sizes)) {
      const std::string label = format_axis_value(first_, tick);
      const double x = map_x(tick);
      // Short labels take the room of a usual one, which spaces the ticks evenly.
      const double room = std::fmax(estimate_text_width(label), sizes ? 60 : 24);
      const double centre = std::fmin(x, chart_width - estimate_text_width(label) / 2);
      if (centre - room / 2 < free_from) continue;
      free_from = centre + room / 2 + 2;
      out += render_svg_line(x, ceiling, x, bottom, "grid") +
             render_svg_text(centre, bottom + 4 + line_height, "middle", label);
    }
    return out;
  }

  std::string render_y_axis() const {
    std::string out;
    double taken = 2 * height;
    for (const double tick : axes_.make_y_ticks()) {
      if (taken - map_y(tick) < 24) continue;
      taken = map_y(tick);
      out += render_svg_line(left_, taken, right, taken, "grid") +
             render_svg_label(left_ - 6, taken + 4, "end", text::quantity(tick, first_.unit));
    }
    return out;
  }

  // The line breaks at a point that cannot be drawn, and so never passes over it.
  std::string curve(const Series& one) const {
    std::multimap<double, const Point*> points;
    for (const Point& point : one.points) {
      if (std::isfinite(point.x)) points.emplace(point.x, &point);
    }
    std::string out;
    std::vector<const Point*> unbroken;
    for (const auto& entry : points) {
      if (fits_log_axes(*entry.second)) {
        unbroken.push_back(entry.second);
      } else {
        out += stretch(unbroken);
        unbroken.clear();
      }
    }
    return out + stretch(unbroken);
  }

  std::string stretch(const std::vector<const Point*>& points) const {
    if (points.empty()) return "";
    const auto place = [&](double x, double value) {
      return tools::format("{:.1f},{:.1f} ", map_x(x), map_y(value));
    };
    std::string line;
    std::string band;
    std::string dots;
    bool intervals = false;
    for (const Point* p : points) {
      intervals = intervals || p->low < p->high;
      line += place(p->x, p->value);
      band += place(p->x, std::fmax(p->high, p->value));
      if (points.size() > max_dots) continue;
      dots += tools::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"2.3\"/>", map_x(p->x),
                            map_y(p->value));
    }
    for (auto p = points.rbegin(); p != points.rend(); ++p)
      band += place((*p)->x, (*p)->low > 0 ? (*p)->low : (*p)->value);
    return tools::format("{}<polyline points=\"{}\"/>{}",
                         intervals ? "<polygon points=\"" + band + "\"/>" : "", line, dots);
  }

  std::string x_name(double x) const {
    const std::string brief = format_point_name(first_, {x});
    const bool rounded = first_.x == "bytes" && brief.find('.') != std::string::npos;
    return rounded ? text::exact(x) + " B" : brief;
  }

  // A strip for each x, whose tip gives every curve's value there, so that none hides another.
  std::string tips() const {
    if (values_.size() > max_values) return "";
    std::string out;
    double from = left_;
    for (auto entry = values_.upper_bound(0); entry != values_.end(); ++entry) {
      const auto next = std::next(entry);
      const double to =
          next == values_.end() ? right + 8 : (map_x(entry->first) + map_x(next->first)) / 2;
      std::string tip = x_name(entry->first);
      for (std::size_t i = 0; i < curves_.size(); ++i) {
        if (!entry->second[i].empty())
          tip += tools::format("\n{}: {}", names_[i], entry->second[i]);
      }
      out += render_svg_box(from, ceiling, to - from, bottom + 4 - ceiling, "tip", tip);
      from = to;
    }
    return out;
  }

  std::string values() const {
    if (values_.size() > max_values)
      return render_remark("Its values are in the tables under Details.");
    std::string rows;
    for (const auto& [x, cells] : values_)
      rows += table_row(render_text_element("td", x_name(x)) + render_text_cells("td", cells));
    return render_collapsed(
        "All values",
        table(render_text_element("th", first_.x) + render_text_cells("th", names_), rows));
  }

  // A badge stands off its point, on a thread, at the first height that no other badge has. A
  // finding at no point of its curve has only the badge in the caption.
  std::string render_badges() const {
    constexpr std::size_t max_badges = 32;
    std::string threads;
    std::string out;
    std::vector<std::pair<double, double>> taken;
    for (std::size_t i = 0; i < curves_.size(); ++i) {
      for (const std::size_t index : figures_.find_by_series(curves_[i])) {
        if (taken.size() == max_badges) break;
        const Finding& finding = figures_.report.findings[index];
        if (!finding.at || !is_about_axis(finding, series(i))) continue;
        const Point* point = find_nearest_point(series(i), *finding.at);
        if (!point || point->x != *finding.at) continue;
        const double x = map_x(point->x);
        const double y = map_y(point->value);
        const double step = y < height / 2 ? 21 : -21;
        double level = y + 1.6 * step;
        while (std::ranges::any_of(taken, [&](const auto& other) {
          return std::hypot(other.first - x, other.second - level) < 20;
        })) {
          level += step;
        }
        if (level < ceiling || level > bottom - 10) continue;
        taken.emplace_back(x, level);
        threads += tools::format("{}<circle class=\"ring\" cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"5\"/>",
                                 render_svg_line(x, y, x, level, "thread"), x, y);
        out += figures_.render_svg_badge(index, x, level);
      }
    }
    return threads + out;
  }

  Figures& figures_;
  const Curves& curves_;
  const Axes& axes_;
  const Curves& colour_series_;
  const Series& first_;
  double left_ = 40;  // More where the labels need it.
  std::vector<std::string> names_;
  std::map<double, std::vector<std::string>> values_;  // At each x, a text for each curve.
  std::size_t undrawn_ = 0;
};

}  // namespace pintick::tools::html
