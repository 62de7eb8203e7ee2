#include "plot/terminal.hpp"

#include "pintick/base/table.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "plot/plot.hpp"
#include "support/format.hpp"

namespace pintick::tools {
namespace {

constexpr std::size_t plot_rows = 8;
constexpr std::size_t plot_columns = 64;
constexpr const char* symbols = "*o+x#@";

std::string render_plot(const Report& report, const Plot& plot) {
  const Series& first = report.series[plot.series[0]];
  // In eight rows, a log scale would hide a fifth lost from the top of a rate.
  const bool is_time = first.unit == "s";
  Scale across(true);
  Scale up(is_time);
  if (!is_time) up.include(0);
  for (const std::size_t index : plot.series) {
    for (const Point& point : report.series[index].points) {
      if (!fits_log_axes(point)) continue;
      across.include(point.x);
      up.include(point.value);
    }
  }
  std::vector<std::string> rows(plot_rows, std::string(plot_columns, ' '));
  const auto draw = [&](const Point& point, char symbol) {
    const auto row = static_cast<std::size_t>(std::lround((1 - up(point.value)) * (plot_rows - 1)));
    rows[row][static_cast<std::size_t>(std::lround(across(point.x) * (plot_columns - 1)))] = symbol;
  };
  std::vector<std::string> key;
  for (std::size_t i = 0; i < plot.series.size(); ++i) {
    const Series& series = report.series[plot.series[i]];
    for (const Point& point : series.points) {
      if (fits_log_axes(point)) draw(point, symbols[i]);
    }
    const std::string title = format_series_title(series).substr(series.name.size());
    if (plot.series.size() > 1) key.push_back(symbols[i] + title.substr(title.empty() ? 0 : 1));
  }
  for (const std::size_t index : plot.findings) {
    const Finding& finding = report.findings[index];
    draw(*find_nearest_point(report.series[static_cast<std::size_t>(finding.series.value_or(0))],
                             *finding.at),
         '!');
  }
  if (!plot.findings.empty()) key.emplace_back("! finding");

  std::string out =
      '\n' + text::wrap(tools::format("{} against {}{}{}", first.name, first.x,
                                      is_time ? " (log-log)" : " (log x)",
                                      key.empty() ? "" : ":  " + text::join(key, ";  ")),
                        "  ", 80);
  for (std::size_t i = 0; i < plot_rows; ++i) {
    const bool end = i == 0 || i + 1 == plot_rows;
    const std::string label = end ? text::quantity(i == 0 ? up.high : up.low, first.unit) : "";
    rows[i].erase(rows[i].find_last_not_of(' ') + 1);
    out += tools::format("{:>12} |{}\n", label, rows[i]);
  }
  return tools::format("{}{:>12} +{}\n{:>14}{:<32}{:>32}\n", out, "",
                       std::string(plot_columns, '-'), "", format_axis_value(first, across.low),
                       format_axis_value(first, across.high));
}

}  // namespace

std::string render_terminal_plots(const Report& report) {
  constexpr std::size_t max_plots = 12;
  std::string out;
  std::size_t drawn = 0;
  for (const Plot& plot : group_into_plots(report, std::char_traits<char>::length(symbols))) {
    // Three points say more in their table.
    if (report.series[plot.series[0]].points.size() < 4) continue;
    if (++drawn <= max_plots) out += render_plot(report, plot);
  }
  if (drawn > max_plots) {
    out += "\n--format html has " + text::count(drawn - max_plots, "more plot") + ".\n";
  }
  return out;
}

}  // namespace pintick::tools
