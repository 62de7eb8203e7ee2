#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "import/tables/block.hpp"
#include "pintick/base/text.hpp"

// Rows such as a spreadsheet's "Total", which were computed and not measured.
namespace pintick::tools::read {

enum class Computed { none, total, mean, other, sum, least, most };

// The last three also name MPI's reductions.
inline Computed parse_summary_name(const Cell& cell) {
  const auto words = cell.numeric ? std::vector<std::string>{} : split_label(cell.text);
  if (words.empty() || words.size() > 3) return Computed::none;
  if (has_word(words, {"total", "totals", "subtotal"})) return Computed::total;
  if (has_word(words, {"average", "avg", "mean"})) return Computed::mean;
  if (has_word(words, {"median", "geomean", "overall", "stdev"})) return Computed::other;
  if (has_word(words, {"sum"})) return Computed::sum;
  if (has_word(words, {"min", "minimum"})) return Computed::least;
  return has_word(words, {"max", "maximum"}) ? Computed::most : Computed::none;
}

// The first cell with such a word, or the row's width.
inline std::size_t find_summary_column(const Row& row) {
  std::size_t i = 0;
  while (i < row.cells.size() && parse_summary_name(row.cells[i]) == Computed::none) ++i;
  return i;
}

// What a spreadsheet computes from a column.
class ColumnTotals {
 public:
  void add(const Cell& cell) {
    const double value = get_number(cell);
    if (std::isnan(value)) return;
    ++count_;
    sum_ += value;
    least_ = std::min(least_, value);
    most_ = std::max(most_, value);
  }

  bool give(Computed summary, const Cell& cell) const {
    constexpr double rounding = 0.005;
    if (count_ < 2 || summary == Computed::other) return false;
    const double computed = summary == Computed::mean    ? sum_ / count_
                            : summary == Computed::least ? least_
                            : summary == Computed::most  ? most_
                                                         : sum_;
    return std::fabs(get_number(cell) - computed) <= rounding * computed;
  }

 private:
  static double get_number(const Cell& cell) {
    if (!cell.numeric) return NAN;
    const auto value = parse_grouped_number(cell.text, '.');
    return (value ? value : parse_grouped_number(cell.text, ',')).value_or(NAN);
  }

  double count_ = 0;
  double sum_ = 0;
  double least_ = INFINITY;
  double most_ = 0;
};

// A word such as "Total" before the axis is enough, unless it names a series of a long-format
// table, which has several rows and shares a size with the others. Any other such word may be a
// remark or an operation, so the row's figures must follow from the others. Returns the rows that
// it took out.
inline std::vector<QuotedLine> drop_summary_rows(std::vector<Row>& rows, const Columns& columns,
                                                 std::size_t axis) {
  struct Label {
    std::size_t rows = 0;
    bool shares_size = false;
  };
  std::vector<std::size_t> named_in;
  named_in.reserve(rows.size());
  for (const Row& row : rows) named_in.push_back(find_summary_column(row));
  const auto plain =
      static_cast<std::size_t>(std::count(named_in.begin(), named_in.end(), columns.size()));
  if (plain == 0 || plain == rows.size()) return {};

  std::set<std::string> sizes;
  std::vector<ColumnTotals> totals(columns.size());
  for (std::size_t r = 0; r < rows.size(); ++r) {
    if (named_in[r] < columns.size()) continue;
    sizes.insert(rows[r].cells[axis].text);
    for (std::size_t i = 0; i < columns.size(); ++i) totals[i].add(rows[r].cells[i]);
  }
  std::map<std::string, Label> labels;
  for (std::size_t r = 0; r < rows.size(); ++r) {
    if (named_in[r] == columns.size()) continue;
    Label& label = labels[text::lower(rows[r].cells[named_in[r]].text)];
    ++label.rows;
    label.shares_size = label.shares_size || sizes.contains(rows[r].cells[axis].text);
  }

  const auto is_summary = [&](const Row& row, std::size_t at) {
    const Computed summary = parse_summary_name(row.cells[at]);
    const Label& label = labels[text::lower(row.cells[at].text)];
    if (label.rows > 1 && label.shares_size) return false;
    const bool remark = has_word(split_label(columns[at].label),
                                 {"note", "notes", "comment", "comments", "remark", "remarks"});
    if (at < axis && !remark && summary < Computed::sum) return true;
    std::size_t computed = 0;
    for (std::size_t i = 0; i < columns.size(); ++i)
      computed += totals[i].give(summary, row.cells[i]) ? 1 : 0;
    return computed > 1 && totals[axis].give(summary, row.cells[axis]);
  };
  std::vector<Row> kept;
  std::vector<QuotedLine> dropped;
  for (std::size_t r = 0; r < rows.size(); ++r) {
    if (named_in[r] < columns.size() && is_summary(rows[r], named_in[r])) {
      dropped.push_back({rows[r].line, rows[r].cells[named_in[r]].text});
    } else {
      kept.push_back(std::move(rows[r]));
    }
  }
  rows = std::move(kept);
  return dropped;
}

}  // namespace pintick::tools::read
