#pragma once

#include <string>

#include "import/tables/block.hpp"
#include "import/tables/header_line.hpp"
#include "import/tool.hpp"
#include "support/strings.hpp"

// Judges whether a line belongs to the table above it.
namespace pintick::tools::read {

// Mail breaks a wide row in two. Adds `rest` to the last row and returns true if it completes it.
inline bool complete_wrapped_row(Block& block, const Row& rest) {
  if (!block.header || block.header->separator != ' ' || block.rows.empty()) return false;
  Row& last = block.rows.back();
  if (last.line + 1 != rest.line || last.cells.size() <= rest.cells.size() ||
      last.cells.size() + rest.cells.size() != block.header->columns.size()) {
    return false;
  }
  last.cells.insert(last.cells.end(), rest.cells.begin(), rest.cells.end());
  return true;
}

// A lone number is a row only as the first under a header of one column, such as a barrier's.
inline bool expects_single_number(const Block& block) {
  return block.header && block.header->columns.size() == 1 && block.rows.empty();
}

// Whether a row that begins with `first` is the start of another table. `after_text` says that
// text stands between it and the block's last row.
inline bool starts_other_table(const Block& block, const Cell& first, bool netpipe,
                               bool after_text) {
  if (block.rows.empty()) return netpipe;
  if (netpipe != (block.context.tool == Tool::netpipe)) return true;
  const Cell& last = block.rows.back().cells[0];
  const bool other_axis = first.unit.is_axis() && first.unit.kind != last.unit.kind &&
                          (last.unit || first.unit.kind != Kind::bytes);
  if (other_axis) return true;
  // A typed table may be in any order; a benchmark's sizes only rise.
  if (!after_text && block.context.tool == Tool::unknown) return false;
  if (block.header && block.header->columns[0].role != Role::axis) return false;
  const auto size = [](const Cell& cell) {
    return parse_grouped_number(cell.text, '.').value_or(0) * cell.unit.scale;
  };
  return after_text && !netpipe ? size(first) <= size(last) : size(first) * 2 <= size(last);
}

// Whether a line that could not be read as a row was meant as one.
inline bool is_damaged_row(const Block& block, const std::string& line) {
  if (!is_digit(line[0]) || (block.header && !has_axis(*block.header))) return false;
  const auto words = split_tokens(line, " \t,;|");
  // A job script's "64 nodes", between the runs of a benchmark.
  if (block.context.tool != Tool::unknown && words.size() == 2 &&
      parse_unit(words[1]).kind == Kind::ranks)
    return false;
  return make_cell(words[0]).numeric &&
         (words.size() == 1 || is_digit(words[1][0]) || line.contains(" times") ||
          (block.header && words.size() == block.header->columns.size()));
}

}  // namespace pintick::tools::read
