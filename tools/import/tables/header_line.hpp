#pragma once

#include <string>

#include "import/limits.hpp"
#include "import/text/header.hpp"
#include "support/strings.hpp"

// Judges whether a line of text is a header, or the rest of one.
namespace pintick::tools::read {

enum class HeaderLikeness {
  none,
  possible,  // It lacks an axis or a unit, so only the rows under it can show that it is a header.
  certain,
};

inline bool has_axis(const Header& header) { return header.count(Role::axis) > 0; }

// `header` is what parse_header makes of `line`.
inline HeaderLikeness classify_header_line(const Header& header, const std::string& line) {
  const bool comment = line[0] == '#';
  const bool figures = count_numbers(split_cells(line, header.separator)) > 0;
  // A barrier's table has no column of sizes.
  const bool barrier = comment && contains_any(line, {"(us)", "[usec]"});
  if (header.has_units() && (has_axis(header) || barrier) && (!figures || comment)) {
    return HeaderLikeness::certain;
  }
  const bool possible =
      header.columns.size() > 1 && (header.columns[0].role == Role::axis || header.has_units() ||
                                    (header.separator != ' ' && has_axis(header)));
  return possible ? HeaderLikeness::possible : HeaderLikeness::none;
}

// Mail moves the last columns of a wide header to the next line.
inline bool add_wrapped_columns(Header& header, const Header& more, const std::string& line) {
  constexpr std::size_t min_wrapped_length = 50;  // No mail program wraps a shorter line.
  if (header.separator != ' ' || has_axis(more) || line[0] == '#' ||
      header.text.size() < min_wrapped_length || header.text.size() > max_header_length) {
    return false;
  }
  header = parse_header(header.text + "  " + line);
  return true;
}

// A line of units belongs to the last columns above it.
inline bool add_units(Header& header, const Header& units) {
  for (const Column& column : units.columns) {
    if (column.role != Role::axis && !column.label.empty()) return false;
  }
  const std::size_t offset = header.columns.size() - units.columns.size();
  for (std::size_t i = 0; i < units.columns.size(); ++i) {
    if (units.columns[i].unit) header.columns[offset + i].unit = units.columns[i].unit;
  }
  return true;
}

// Adds `line` to the header and returns true if it is the header's second line.
inline bool continue_header(Header& header, const std::string& line) {
  const Header more = parse_header(line);
  if (!more.has_units() || more.columns.size() > header.columns.size()) return false;
  return header.has_units() ? add_wrapped_columns(header, more, line) : add_units(header, more);
}

}  // namespace pintick::tools::read
