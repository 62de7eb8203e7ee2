#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "html/figures.hpp"
#include "html/labels.hpp"
#include "pintick/base/table.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/stats/summary.hpp"
#include "support/format.hpp"

// A table with a bar in each row. It is HTML, so that names wrap and never need to be cut.
namespace pintick::tools::html {

struct Part {
  const char* colour;
  double value;
};

// What is negative or no number has no length.
inline double drawn(double value) { return value > 0 && value < 1e100 ? value : 0; }

struct Bar {
  std::string name;
  std::vector<Part> parts{};  // End to end.
  std::vector<std::string> cells{};
  Marks marks{};
  std::string note{};  // Under the name.
  double low = 0;      // A line from here to `high`.
  double high = 0;
  double tick = 0;
  std::size_t depth = 0;
  std::string exact{};  // The value with more digits, as the tip of the bar.

  double length() const {
    double sum = 0;
    for (const Part& part : parts) sum += drawn(part.value);
    return sum;
  }
  // A wild interval must not flatten the bars.
  double reach() const {
    return std::fmax(std::fmax(length(), drawn(tick)), std::fmin(drawn(high), 1.5 * length()));
  }
};

struct BarChart {
  std::string title;
  std::vector<std::string> headings;  // Of the names, and then of the cells.
  double full = 0;                    // The least that a bar's whole width stands for.
  std::vector<Bar> bars{};
  std::string below{};  // Markup.
  Marks marks{};        // Besides those of the bars.
  bool wide = false;
  // If set, the bars are peers such as hosts, and a crowd of them is drawn as columns.
  std::string peer_unit{};
};

inline std::string strip(const Bar& bar, double full) {
  const auto share = [&](double value) { return 100 * std::fmin(1, drawn(value) / full); };
  std::string out;
  for (const Part& part : bar.parts) {
    if (drawn(part.value) == 0) continue;
    out += tools::format("<i class=\"{}\" style=\"width:{:.2f}%\"></i>", part.colour,
                         share(part.value));
  }
  if (bar.low < bar.high) {
    out += tools::format("<u style=\"left:{:.1f}%;width:{:.1f}%\"></u>", share(bar.low),
                         share(bar.high) - share(bar.low));
  }
  if (bar.tick > 0) out += tools::format("<s style=\"left:{:.1f}%\"></s>", share(bar.tick));
  return render_element(
      "div", "class=\"bar\"" + (bar.exact.empty() ? "" : " title=\"" + escape(bar.exact) + '"'),
      out);
}

inline std::string render_bar_table(const Figures& figures, const BarChart& chart,
                                    const std::vector<const Bar*>& bars) {
  constexpr std::size_t deepest = 12;
  std::string rows;
  for (const Bar* bar : bars) {
    const std::string indent = bar->depth == 0 ? ""
                                               : tools::format("style=\"padding-left:{}em\"",
                                                               std::min(bar->depth, deepest));
    rows +=
        render_element(
            "tr", figures.is_warning(bar->marks) ? "class=\"blamed\"" : "",
            render_element("td", indent,
                           escape(bar->name) + figures.render_badges(bar->marks) +
                               (bar->note.empty() ? "" : render_text_element("small", bar->note))) +
                render_with_class("td", "length", strip(*bar, chart.full)) +
                render_text_cells("td", bar->cells)) +
        '\n';
  }
  std::vector<std::string> headings = chart.headings;
  headings.insert(headings.begin() + 1, "");
  return table(render_text_cells("th", headings), rows);
}

// Past this many columns, each shows the one bar of its group that stands out most.
inline constexpr std::size_t max_columns = 256;

inline std::string columns(const Figures& figures, const BarChart& chart) {
  constexpr double base = 130;
  constexpr double tallest = 120;
  const std::vector<Bar>& bars = chart.bars;
  std::vector<double> firsts;
  for (const Bar& bar : bars) firsts.push_back(drawn(bar.parts[0].value));
  const double middle = median(firsts);
  const auto deviation = [&](std::size_t i) {
    return figures.is_warning(bars[i].marks) ? HUGE_VAL : std::fabs(firsts[i] - middle);
  };
  const std::size_t group = (bars.size() + max_columns - 1) / max_columns;
  const std::string top = text::quantity(chart.full, chart.peer_unit);
  const double left = 8 + estimate_label_width(top);
  const double step = (chart_width - 12 - left) / static_cast<double>(bars.size());
  const double width = step * static_cast<double>(group);
  std::string shapes = render_svg_line(left, base - tallest, chart_width, base - tallest, "grid") +
                       render_svg_label(left - 6, base - tallest + 4, "end", top) +
                       render_svg_text(left - 6, base, "end", "0");
  double free_from = 0;
  for (std::size_t first = 0; first < bars.size(); first += group) {
    std::size_t shown = first;
    for (std::size_t i = first; i < std::min(first + group, bars.size()); ++i)
      shown = deviation(i) > deviation(shown) ? i : shown;
    const Bar& bar = bars[shown];
    const double x = left + step * static_cast<double>(first);
    double y = base;
    for (const Part& part : bar.parts) {
      const double height = tallest * drawn(part.value) / chart.full;
      y -= height;
      shapes += render_svg_box(x, y, width > 2.5 ? 0.8 * width : width, height, part.colour,
                               bar.name + ": " + text::join(bar.cells, ", "));
    }
    if (bar.marks.empty() || x < free_from) continue;
    free_from = x + 20;
    shapes += render_svg_line(x + width / 2, base, x + width / 2, base + 8, "thread") +
              figures.render_svg_badge(bar.marks[0], x + width / 2, base + 16);
  }
  return render_svg(base + (free_from > 0 ? 27 : 6), chart.title, shapes) +
         render_remark(tools::format(
             "{} in order, from {} to {}{}. The highest, the lowest and those that findings name:",
             bars.size(), bars.front().name, bars.back().name,
             group > 1 ? ". A column is the most unusual of " + std::to_string(group) : ""));
}

inline std::vector<const Bar*> select_notable_bars(const std::vector<Bar>& bars) {
  constexpr std::size_t extremes = 2;
  constexpr std::size_t max_marked = 32;
  std::vector<const Bar*> ranked;
  for (const Bar& bar : bars) ranked.push_back(&bar);
  std::stable_sort(ranked.begin(), ranked.end(), [](const Bar* a, const Bar* b) {
    return drawn(a->parts[0].value) > drawn(b->parts[0].value);
  });
  std::vector<const Bar*> notable;
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    const bool marked = !ranked[i]->marks.empty() && notable.size() < max_marked;
    if (marked || i < extremes || i + extremes >= ranked.size()) notable.push_back(ranked[i]);
  }
  return notable;
}

inline std::string all_values(const BarChart& chart) {
  text::Table values(chart.headings);
  for (const Bar& bar : chart.bars) {
    std::vector<std::string> row = bar.cells;
    if (!bar.exact.empty()) row[0] = bar.exact;
    row.insert(row.begin(), text::trim(bar.name + ' ' + bar.note));
    values.add(row);
  }
  return render_collapsed("All values", render_text_element("pre", values.str()));
}

inline void drop_empty_columns(BarChart& chart) {
  for (std::size_t column = chart.headings.size() - 1; column-- > 1;) {
    const auto has = [&](const Bar& bar) { return bar.cells[column] != "-"; };
    if (std::ranges::any_of(chart.bars, has)) continue;
    const auto place = static_cast<std::ptrdiff_t>(column);
    chart.headings.erase(chart.headings.begin() + place + 1);
    for (Bar& bar : chart.bars) bar.cells.erase(bar.cells.begin() + place);
  }
}

inline std::string draw(Figures& figures, BarChart chart) {
  constexpr std::size_t min_peer_count = 24;
  constexpr std::size_t max_rows = 2000;
  if (chart.bars.empty()) return "";
  for (Bar& bar : chart.bars) bar.cells.resize(chart.headings.size() - 1, "-");
  drop_empty_columns(chart);
  std::vector<const Bar*> rows;
  for (const Bar& bar : chart.bars) {
    chart.full = std::fmax(drawn(chart.full), bar.reach());
    chart.marks.insert(chart.marks.end(), bar.marks.begin(), bar.marks.end());
    if (rows.size() < max_rows || !bar.marks.empty()) rows.push_back(&bar);
  }
  if (chart.full == 0) chart.full = 1;
  const std::string content =
      !chart.peer_unit.empty() && chart.bars.size() > min_peer_count
          ? columns(figures, chart) +
                render_bar_table(figures, chart, select_notable_bars(chart.bars)) + chart.below +
                all_values(chart)
          : render_bar_table(figures, chart, rows) + chart.below +
                render_omitted_count(chart.bars.size() - rows.size(), "more row");
  return figures.figure(chart.title, content, chart.marks, chart.wide);
}

}  // namespace pintick::tools::html
