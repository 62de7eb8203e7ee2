#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "import/limits.hpp"
#include "import/tables/block.hpp"
#include "import/tool.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "support/format.hpp"
#include "support/strings.hpp"

// Settles which column of a block is the axis, and what the others measure.
namespace pintick::tools::read {

// The number of cells that most rows have. A tie goes to the wider, since rows get cut short.
inline std::size_t find_modal_width(const Block& block) {
  std::map<std::size_t, std::size_t> counts;
  for (const Row& row : block.rows) ++counts[row.cells.size()];
  if (block.header && counts.contains(block.header->columns.size())) {
    return block.header->columns.size();
  }
  std::size_t width = counts.begin()->first;
  for (const auto& [cells, count] : counts) {
    if (count >= counts[width]) width = cells;
  }
  return width;
}

// A tool's rows without their header, known by the arithmetic between the columns.
inline std::optional<Header> infer_header_from_values(Block& block, const Row& row) {
  std::vector<double> v;
  for (const Cell& cell : row.cells) {
    if (!cell.numeric || cell.unit) return {};
    v.push_back(parse_grouped_number(cell.text, '.').value_or(0));
  }
  const auto near = [](double a, double b) { return b > 0 && std::fabs(a / b - 1) < 0.06; };
  const auto whole = [&](std::size_t i) { return count_decimals(row.cells[i].text) == 0; };
  const auto use = [&](Tool tool, const char* header) {
    block.context.tool = tool;
    return parse_header(header);
  };
  const std::size_t n = v.size();
  if (n == 3 && near(v[0] * 8e-6, v[1] * v[2])) return use(Tool::netpipe, "bytes,Mbps,time sec");
  if (n == 5 && near(v[0] * 8e-3, v[1] * v[4]) && v[2] <= v[1] && v[1] <= v[3]) {
    return use(Tool::netpipe, "bytes,Gbps,min Gbps,max Gbps,time usec");
  }
  if (n == 3 && near(v[0] * v[2], v[1] * 1e6)) return use(Tool::osu, "Size MB/s Messages/s");
  if (n < 4 || !whole(1) || whole(2)) return {};
  if (n == 4 && near(v[0], v[2] * v[3])) {
    return use(Tool::imb, "#bytes #repetitions t[usec] Mbytes/sec");
  }
  if (n == 5 && near(v[0] * v[4], v[3])) {
    return use(Tool::perftest, "#bytes #iterations peak[MB/sec] average[MB/sec] MsgRate[Mpps]");
  }
  if (n == 5 && near(v[0] * v[4] * 8e-3, v[3])) {
    return use(Tool::perftest, "#bytes #iterations peak[Gb/sec] average[Gb/sec] MsgRate[Mpps]");
  }
  if (n < 5 || n > 6 || v[2] > v[4] || v[4] > v[3]) return {};
  return use(Tool::imb, n == 5
                            ? "#bytes #repetitions t_min[usec] t_max[usec] t_avg[usec]"
                            : "#bytes #repetitions t_min[usec] t_max[usec] t_avg[usec] Mbytes/sec");
}

// Columns for rows whose cells carry their own units, or for bare numbers.
inline Columns infer_columns_from_cells(const Row& row) {
  Columns columns(row.cells.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Unit unit{row.cells[i].unit.kind};
    if (unit.is_axis()) columns[i].role = Role::axis;
    if (unit.kind == Kind::count || !row.cells[i].numeric) columns[i].role = Role::ignored;
    if (row.cells[i].is_verdict()) columns[i].role = Role::verdict;
    columns[i].unit = unit;
    if (!unit && columns.size() > 2) columns[i].label = "column " + std::to_string(i + 1);
  }
  return columns;
}

// Words over bare numbers are their headings if there is one for each column, whether or not any of
// them is understood.
inline std::optional<Header> infer_header_from_caption(const Block& block, const Row& row) {
  const std::string& caption = block.caption;
  if (caption.empty() || std::string_view(":.").contains(caption.substr(caption.size() - 1)) ||
      block.context.tool != Tool::unknown || !block.context.benchmark.empty()) {
    return {};
  }
  for (const Cell& cell : row.cells) {
    if (cell.unit) return {};
  }
  const Header header = parse_header(caption);
  return fit_columns(header, row.cells.size()) ? std::optional(header) : std::nullopt;
}

// A word or a symbol such as "N", as opposed to the corner of a table: "", "D->H".
inline bool is_meaningful_label(const std::string& label) {
  std::size_t letters = 0;
  for (const char c : label) {
    letters = is_letter(c) || (c & 0x80) != 0 ? letters + 1 : 0;
    if (letters == std::min<std::size_t>(3, label.size())) return true;
  }
  return false;
}

// What a title says that a table without a header is against.
inline Kind infer_axis_from_caption(const std::string& caption) {
  const auto words = split_label(caption);
  if (has_word(words, {"size", "sizes", "bytes"})) return Kind::bytes;
  for (std::size_t i = 0; i < words.size(); ++i) {
    // "on 2 nodes" is what was held fixed.
    const Unit unit = i > 0 && is_digit(words[i - 1][0]) ? Unit{} : parse_unit(words[i]);
    if (unit.is_axis() && unit.kind != Kind::bytes) return unit.kind;
  }
  return has_word(words, {"barrier"}) ? Kind::ranks : Kind::none;
}

// Message sizes are whole, and either double or grow past any count of devices or steps.
inline bool could_be_sizes(const std::vector<double>& values) {
  constexpr double large = 1024;
  bool doubling = true;
  double largest = 0;
  for (const double value : values) {
    if (value != std::floor(value)) return false;
    doubling = doubling && (value == 0 || std::exp2(std::round(std::log2(value))) == value);
    largest = std::max(largest, value);
  }
  return doubling || largest >= large;
}

inline Tool infer_tool_from_header(const std::string& header) {
  if (header.contains("#repetitions")) return Tool::imb;
  if (header.contains("#iterations")) return Tool::perftest;
  return header.size() > 6 && header.compare(0, 6, "# Size") == 0 && header.contains("   ")
             ? Tool::osu
             : Tool::unknown;
}

inline Columns resolve_columns(Block& block, std::size_t width) {
  // The last whole row has the most digits to check with.
  const Row* sample = nullptr;
  for (const Row& row : block.rows) {
    const bool is_last = &row == &block.rows.back();
    if (row.cells.size() == width && !(is_last && sample)) sample = &row;
  }
  if (!block.header) block.header = infer_header_from_values(block, *sample);
  if (!block.header) block.header = infer_header_from_caption(block, *sample);
  if (!block.header && block.context.benchmark == "multipair" && width > 3) {
    throw make_line_error(block.line,
                          "a matrix of window sizes is not read; run osu_mbw_mr without -V");
  }
  if (!block.header) return infer_columns_from_cells(*sample);
  if (block.context.tool == Tool::unknown)
    block.context.tool = infer_tool_from_header(block.header->text);

  if (auto columns = fit_columns(*block.header, width)) {
    for (std::size_t i = 0; i < width; ++i) {
      Column& column = (*columns)[i];
      if (!column.unit && sample->cells[i].unit) column.unit = {sample->cells[i].unit.kind};
    }
    return *columns;
  }
  if (sample->cells.back().unit) return infer_columns_from_cells(*sample);
  // People paste a second run's figures beside the first.
  if (block.context.tool == Tool::osu && block.header->columns.size() == 2 && width > 2) {
    Columns columns = block.header->columns;
    columns.resize(width, Column(columns[1]));
    return columns;
  }
  // perftest's last headings have changed between versions; its first have not.
  if (block.context.tool == Tool::perftest && width >= 4) {
    Columns columns = block.header->columns;
    columns.resize(width, {"", Role::ignored});
    return columns;
  }
  throw make_line_error(sample->line,
                        tools::format("this row has {}, but the header {} has {}; give each column "
                                      "one heading, and quote numbers that hold the separator",
                                      text::count(width, "cell"), text::quoted(block.header->text),
                                      block.header->columns.size()));
}

// Whether bare figures against size are times or rates. Small messages all take the same time,
// so their rate grows with size; large ones all get the same rate, so their time does.
inline Kind infer_kind_from_slopes(std::vector<std::pair<double, double>> points) {
  std::erase_if(points, [](const auto& p) { return !(p.first > 0 && p.second > 0); });
  std::sort(points.begin(), points.end());
  std::vector<double> small;
  std::vector<double> large;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const auto [x0, y0] = points[i - 1];
    const auto [x1, y1] = points[i];
    if (x1 == x0) continue;
    const double slope = std::log(y1 / y0) / std::log(x1 / x0);
    if (x1 <= 256) small.push_back(slope);
    if (x0 >= 32768) large.push_back(slope);
  }
  const auto middle = [](std::vector<double>& slopes) {
    std::sort(slopes.begin(), slopes.end());
    return slopes[slopes.size() / 2];
  };
  if (small.size() >= 2 && middle(small) > 0.7) return Kind::rate;
  if (small.size() >= 2 && middle(small) < 0.3) return Kind::time;
  if (large.size() >= 2 && middle(large) > 0.35) return Kind::time;
  if (large.size() >= 2 && middle(large) < 0.2) return Kind::rate;
  return Kind::none;
}

}  // namespace pintick::tools::read
