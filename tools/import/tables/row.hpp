#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "import/text/cells.hpp"
#include "import/text/header.hpp"
#include "support/strings.hpp"

// Tells the rows of a table from the text between them.
namespace pintick::tools::read {

// The cells before any remark that follows them, as in "1024 7.64 <-- here".
inline Cells take_leading_values(const Cells& cells, bool keep_missing) {
  Cells values;
  for (const Cell& cell : cells) {
    if (cell.numeric || cell.is_verdict() || (keep_missing && cell.is_missing())) {
      values.push_back(cell);
    } else if (!is_filler(cell)) {
      // Words make it a sentence that happens to start with numbers, unless they follow a figure.
      const bool figure = !values.empty() && (values.back().unit.is_measure() ||
                                              count_decimals(values.back().text) > 0);
      if (!figure && (is_letter(cell.text[0]) || is_digit(cell.text[0]))) return {};
      if (is_digit(cell.text[0])) return {};
      break;
    }
  }
  return values;
}

// A row that has a number under the header's axis, whatever text its other cells hold.
inline bool fits_header(const Header& header, const Cells& cells) {
  if (cells.size() > header.columns.size()) return false;
  if (header.separator == ' ' && cells.size() < header.columns.size()) return false;
  const bool by_first = header.count(Role::axis) == 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (!by_first && header.columns[i].role != Role::axis) continue;
    if (!cells[i].numeric) return false;
    const Kind kind = cells[i].unit.kind;
    if (!by_first && kind != Kind::none && kind != header.columns[i].unit.kind) return false;
    return header.separator != ' ' ||
           count_numbers(cells) >= std::min<std::size_t>(2, cells.size());
  }
  return false;
}

inline std::optional<Cells> parse_row_with_header(const Header& header, const std::string& line) {
  if (header.separator != ' ' && line.find(header.separator) == std::string::npos) return {};
  Cells cells = split_cells(line, header.separator);
  if (header.separator == ' ' && cells.size() > header.columns.size()) return {};
  if (!fits_header(header, cells)) return {};
  if (header.separator != ' ') {
    cells.resize(header.columns.size());
    return cells;
  }
  // Between blanks, only a column without a unit can hold words.
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const bool word = !cells[i].numeric && !cells[i].is_missing();
    if (word && header.columns[i].unit) return {};
  }
  return cells;
}

// A row by its own looks: numbers from the start, between any separator.
inline std::optional<Cells> parse_headerless_row(const std::string& line) {
  const auto start = line.find_first_not_of("|,; \t\"'*`=~");
  if (start == std::string::npos || !(is_digit(line[start]) || line[start] == '.')) return {};
  const bool quoted = start > 0 && line[start - 1] == '"';
  const std::string_view rest = std::string_view(line).substr(quoted ? start - 1 : start);
  for (const char separator : {'|', ';', '\t', ' ', ',', ':', '='}) {
    if (line.find(separator) == std::string::npos) continue;

    const Cells cells = split_cells(rest, separator);
    const bool padded = separator == ' ' || separator == '\t';
    Cells values = take_leading_values(cells, !padded);
    // Where tabs and blanks are mixed, "2 100" is two cells and not a grouped number.
    const bool is_split_number =
        separator == '\t' && line.contains(" ") && split_words(rest).size() > cells.size();
    if (!is_split_number && values.size() >= 2 && values[0].numeric && count_numbers(values) >= 2)
      return values;
  }
  const Cells values = take_leading_values(split_words(line), false);
  if (values.size() == 1 && values[0].numeric && !values[0].unit.is_axis()) return values;
  return {};
}

}  // namespace pintick::tools::read
