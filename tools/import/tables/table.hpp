#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "import/limits.hpp"
#include "import/tables/columns.hpp"
#include "import/tables/summary_rows.hpp"
#include "import/tool.hpp"
#include "pintick/base/text.hpp"
#include "support/format.hpp"

namespace pintick::tools::read {

// A block with its columns known and its figures read.
class Table {
 public:
  // `stated` is the unit that the user gave for columns without one.
  Table(Block& source, Unit stated) : block(source) {
    const std::size_t width = find_modal_width(block);
    columns = resolve_columns(block, width);
    drop_malformed_rows(width);
    fill_dittos();
    choose_axis();
    if (axis) summary_rows = drop_summary_rows(block.rows, columns, *axis);
    for (const Row& row : block.rows) {
      for (std::size_t i = 0; i < width; ++i) {
        if (row.cells[i].numeric && columns[i].role != Role::axis) mark_.observe(row.cells[i].text);
      }
    }
    choose_measures(stated);
    drop_truncated_row();
    // The size of a problem that is measured in FLOP/s is no number of bytes.
    if (axis && columns[*axis].label == "size" && columns[measures[0]].unit.kind == Kind::flops)
      columns[*axis].unit = {};
  }

  Block& block;
  Columns columns;
  std::optional<std::size_t> axis;  // A barrier has none.
  std::vector<std::size_t> measures;
  std::vector<std::string> assumptions;
  bool axis_guessed = false;
  bool unit_guessed = false;
  std::optional<Row> truncated_row;
  std::vector<QuotedLine> summary_rows;

  // As printed, in the column's own unit. NaN for an empty cell.
  double figure(const Row& row, std::size_t column) const {
    const Cell& cell = row.cells[column];
    if (cell.is_missing()) return NAN;
    if (!cell.numeric) {
      throw make_line_error(row.line,
                            text::quoted(cell.text) + " is not a number; correct or empty it");
    }
    // A count is whole, so any mark in "1,024" or "1.024" groups thousands.
    if (columns[column].role == Role::axis && !cell.unit && columns[column].unit.scale == 1) {
      for (const char decimal : {'.', ','}) {
        const auto whole = parse_grouped_number(cell.text, decimal);
        if (whole && *whole == std::floor(*whole) && !cell.text.contains(",000")) return *whole;
      }
      if (const auto grouped = parse_grouped_number(cell.text, '.')) return *grouped;
    }
    if (const auto value = mark_.value(cell.text)) return *value;
    throw make_line_error(row.line,
                          "the mark in " + text::quoted(cell.text) +
                              " could be a decimal point or group thousands; write the numbers"
                              " like 1234.5");
  }

  // In SI units.
  double value(const Row& row, std::size_t column) const {
    Unit unit = row.cells[column].unit ? row.cells[column].unit : columns[column].unit;
    if (unit_column_ && columns[column].role != Role::axis) unit = get_unit(row);
    if (row.cells[column].numeric && columns[column].unit && !unit_column_ &&
        unit.kind != columns[column].unit.kind) {
      throw make_line_error(row.line,
                            "the unit of " + text::quoted(row.cells[column].text) +
                                " is of another kind than the rest of its column; split the table");
    }
    // NetPIPE 5 alone counts sizes in thousands.
    if (block.context.tool == Tool::netpipe && unit.kind == Kind::bytes) {
      return std::round(figure(row, column) * std::pow(1000, std::log2(unit.scale) / 10));
    }
    const double result = figure(row, column) * unit.scale;
    if (result < 0 || std::isinf(result)) {
      throw make_line_error(row.line,
                            text::quoted(row.cells[column].text) +
                                " is negative or too large to be a measurement; correct it");
    }
    return result;
  }

  Kind kind(const Row& row, std::size_t column) const {
    return unit_column_ ? get_unit(row).kind : columns[column].unit.kind;
  }

 private:
  Unit get_unit(const Row& row) const {
    const Unit unit = parse_unit(row.cells[*unit_column_].text);
    if (unit.is_measure()) return unit;
    throw make_line_error(row.line, text::quoted(row.cells[*unit_column_].text) +
                                        " is not a unit of time or rate; write it like us or MB/s");
  }

  void drop_malformed_rows(std::size_t width) {
    if (block.rows.back().cells.size() < width) {
      truncated_row = block.rows.back();
      block.rows.pop_back();
    }
    std::vector<Row> kept;
    for (Row& row : block.rows) {
      if (row.cells.size() == width) {
        kept.push_back(std::move(row));
      } else if (block.context.tool == Tool::unknown) {
        throw make_line_error(row.line,
                              tools::format("this row has {} and the others {}; write - for an "
                                            "empty cell, and no separator in a number",
                                            text::count(row.cells.size(), "cell"), width));
      } else {
        keep_first_lines(block.unread, {row.line, row.cells[0].text + " ..."});
      }
    }
    block.rows = std::move(kept);
  }

  void fill_dittos() {
    for (std::size_t r = 1; r < block.rows.size(); ++r) {
      Cells& cells = block.rows[r].cells;
      for (std::size_t i = 0; i < cells.size(); ++i) {
        if (cells[i].ditto) cells[i] = block.rows[r - 1].cells[i];
      }
    }
  }

  // "12164.86" cut to "12" would pass for a cliff. It has lost the decimals that the others have.
  void drop_truncated_row() {
    const auto& rows = block.rows;
    const std::size_t last = columns.size() - 1;
    if (rows.size() < 2 || truncated_row || measures.empty() || measures.back() != last) return;
    if (block.context.tool == Tool::unknown && !block.ends_without_newline) return;
    const Cell& cell = rows.back().cells[last];
    const Cell& above = rows[rows.size() - 2].cells[last];
    if (!cell.numeric || !above.numeric) return;
    const bool lost_unit = above.unit && !cell.unit;
    const bool fewer_digits = !cell.unit && count_decimals(cell.text) < count_decimals(above.text);
    const bool fell = count_decimals(cell.text) == 0 && !cell.text.contains(".") &&
                      figure(rows.back(), last) < 0.5 * figure(rows[rows.size() - 2], last);
    const bool coarse = block.context.tool != Tool::unknown && cell.text.size() < 4 &&
                        cell.text.size() < above.text.size();
    if (!lost_unit && !(fewer_digits && (fell || coarse))) return;
    truncated_row = rows.back();
    block.rows.pop_back();
  }

  bool varies(std::size_t column) const {
    for (const Row& row : block.rows) {
      if (row.cells[column].text != block.rows[0].cells[column].text) return true;
    }
    return false;
  }

  // Tables that stand side by side each have their own column of sizes.
  void ignore_repeated_axes() {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (i == *axis || columns[i].unit.kind != columns[*axis].unit.kind) continue;
      for (const Row& row : block.rows) {
        if (row.cells[i].is_missing() || value(row, i) == value(row, *axis)) continue;
        throw make_line_error(row.line, std::string("two columns of ") +
                                            get_si_name(columns[i].unit.kind) +
                                            " differ; put the tables one under the other");
      }
      columns[i].role = Role::ignored;
    }
  }

  // Size is the axis wherever it varies; other counts then tell the series apart.
  void choose_axis() {
    int best = -1;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (columns[i].role == Role::unit) unit_column_ = i;
      if (columns[i].role != Role::axis) continue;
      const int score = (varies(i) ? 2 : 0) + (columns[i].unit.kind == Kind::bytes ? 1 : 0);
      if (score > best) axis = i;
      best = std::max(best, score);
    }
    if (axis) ignore_repeated_axes();
    if (axis || columns[0].unit.is_measure() || columns[0].label == "repetitions") return;
    axis = 0;
    columns[0].role = Role::axis;
    if (!block.header || !is_meaningful_label(columns[0].label)) guess_axis();
  }

  // A benchmark's title says what its first column holds. Anything else is a guess.
  void guess_axis() {
    const Context& context = block.context;
    const bool titled = context.tool != Tool::unknown || !context.benchmark.empty();
    Kind kind =
        context.benchmark == "barrier" ? Kind::ranks : infer_axis_from_caption(block.caption);
    if (kind == Kind::none || (titled && context.benchmark != "barrier")) kind = Kind::bytes;
    std::vector<double> firsts;
    for (const Row& row : block.rows) firsts.push_back(figure(row, 0));
    if (kind == Kind::bytes && !titled && !could_be_sizes(firsts)) {
      throw make_line_error(block.line,
                            "nothing says what the first column holds; add a header like"
                            " 'Ranks,Time (us)' or 'Size,Bandwidth (MB/s)'");
    }
    columns[0].unit = {kind};
    axis_guessed = !titled;
    assumptions.push_back(std::string("the first column as ") + get_si_name(kind));
  }

  bool holds_numbers(std::size_t column) const {
    std::size_t numbers = 0;
    std::size_t words = 0;
    for (const Row& row : block.rows) {
      numbers += row.cells[column].numeric ? 1 : 0;
      words += row.cells[column].numeric || row.cells[column].is_missing() ? 0 : 1;
    }
    return numbers > words || (columns[column].unit && numbers + words > 0);
  }

  void choose_measures(Unit stated) {
    for (const Role role : {Role::measure, Role::statistic}) {
      bool any_known = false;
      bool any_unit = false;
      for (const Column& c : columns) {
        any_unit = any_unit || (c.role == role && c.unit.is_measure());
        any_known = any_known || (c.role == role && (c.unit || c.hinted != Kind::none));
      }
      for (std::size_t i = 0; i < columns.size(); ++i) {
        Column& column = columns[i];
        if (column.role != role || !holds_numbers(i)) continue;
        const bool unclear =
            column.hinted == Kind::none || (any_unit && !column.unknown_unit.empty());
        if (column.unit ? !column.unit.is_measure() : any_known && unclear && !stated) {
          assumptions.push_back("nothing from column " + text::quoted(column.label));
          continue;
        }
        if (!column.unit && !unit_column_) column.unit = stated ? stated : guess_unit(i);
        if (column.unit.is_ambiguous) assumptions.emplace_back("'gb' as gigabytes, not gigabits");
        measures.push_back(i);
      }
      if (!measures.empty()) return;
    }
    throw make_line_error(block.line,
                          "this table has no column of times or rates; head one like"
                          " 'Latency (us)' or 'Bandwidth (MB/s)'");
  }

  Unit guess_unit(std::size_t column) {
    const auto caption = split_label(block.caption + ' ' + block.context.benchmark);
    const std::string which = columns[column].label.empty() ? "column " + std::to_string(column + 1)
                                                            : text::quoted(columns[column].label);
    if (!columns[column].unknown_unit.empty()) {
      throw make_line_error(
          block.line, text::quoted(columns[column].unknown_unit) +
                          " is not a known unit of time or rate; convert the column to"
                          " one like us, s, MB/s or GFLOP/s, or if it is no unit, give --unit");
    }
    Kind kind = columns[column].hinted;
    const Unit named = find_measure_unit(caption);
    if (named && (kind == Kind::none || kind == named.kind)) return named;
    const Kind along = axis ? columns[*axis].unit.kind : Kind::none;
    if (kind == Kind::none && along == Kind::bytes) {
      std::vector<std::pair<double, double>> points;
      for (const Row& row : block.rows) points.emplace_back(value(row, *axis), figure(row, column));
      const auto could_be_ranks = [](const auto& p) { return p.first >= 2 && p.first <= 1024; };
      if (axis_guessed && std::ranges::all_of(points, could_be_ranks)) {
        throw make_line_error(
            block.line,
            "nothing says whether this table is against bytes or ranks; add a header"
            " like 'Ranks,Time (us)' or 'Size,Bandwidth (MB/s)'");
      }
      kind = infer_kind_from_slopes(points);
    }
    if (kind == Kind::none) kind = infer_kind_from_words(caption);
    if (kind == Kind::none && is_benchmark_name(block.context.benchmark)) kind = Kind::time;
    if (kind == Kind::none) {
      throw make_line_error(block.line,
                            "nothing says whether " + which +
                                " holds times or rates; put the unit in its heading, or give"
                                " --unit us or --unit MB/s");
    }
    // Microseconds and MB/s are the custom of message benchmarks alone.
    if (along != Kind::bytes && block.context.benchmark.empty() &&
        !has_word(split_label(columns[column].label + ' ' + block.caption),
                  {"latency", "lat", "bandwidth", "bw", "barrier"})) {
      throw make_line_error(block.line, "nothing gives the unit of " + which +
                                            "; put it in the heading, or give it as in --unit s");
    }
    unit_guessed = true;
    assumptions.push_back(which + (kind == Kind::time ? " as microseconds" : " as MB/s"));
    return {kind, kind == Kind::time ? 1e-6 : 1e6};
  }

  DecimalMark mark_;
  std::optional<std::size_t> unit_column_;
};

}  // namespace pintick::tools::read
