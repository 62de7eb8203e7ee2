#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "import/text/cells.hpp"

// Finds the columns in a header line, and what each of them holds.
namespace pintick::tools::read {

enum class Role {
  axis,       // Bytes, ranks, pairs or threads.
  measure,    // A time or a rate; the unit may be unknown.
  statistic,  // The minimum, maximum or a percentile of a measure.
  verdict,    // Pass or Fail.
  defects,
  unit,  // Names the unit of each row.
  ignored,
};

struct Column {
  std::string label;  // In lower case and without its unit.
  Role role = Role::measure;
  Unit unit{};
  Kind hinted = Kind::none;    // What the label suggests where there is no unit.
  std::string unknown_unit{};  // What stands in a unit's place, such as "cycles" or "steps/s".
};

using Columns = std::vector<Column>;

bool has_word(const std::vector<std::string>& words,
              std::initializer_list<std::string_view> choices);

Kind infer_kind_from_words(const std::vector<std::string>& words);

struct Header {
  std::string text;
  char separator = ' ';
  Columns columns;  // The likeliest reading; the rows may choose another.

  std::size_t count(Role role) const {
    std::size_t found = 0;
    for (const Column& column : columns) found += column.role == role ? 1 : 0;
    return found;
  }
  bool has_units() const {
    for (const Column& column : columns) {
      if (column.unit.is_measure()) return true;
    }
    return false;
  }
};

Columns classify_columns(const std::vector<std::string>& headings);

// Any line of text as if it were a header.
Header parse_header(const std::string& line);

// The reading of the header that has `width` columns, if there is one.
std::optional<Columns> fit_columns(const Header& header, std::size_t width);

}  // namespace pintick::tools::read
