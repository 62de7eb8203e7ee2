#pragma once

#include <optional>
#include <string>
#include <vector>

#include "import/tables/context.hpp"
#include "import/text/cells.hpp"
#include "import/text/header.hpp"

namespace pintick::tools::read {

struct Row {
  std::size_t line = 0;
  Cells cells;
};

// A line that a finding may quote.
struct QuotedLine {
  std::size_t line = 0;
  std::string text;
};

// A message quotes one line and counts the others, so a hundred are enough.
inline void keep_first_lines(std::vector<QuotedLine>& lines, const QuotedLine& line) {
  if (lines.size() < 100) lines.push_back(line);
}

// One table as it stands in the text, before its columns are interpreted.
struct Block {
  std::size_t line = 0;
  Context context;
  std::optional<Header> header;
  bool header_is_inherited = false;  // From the table above.
  std::string caption;               // The text just above it, which may name the unit.
  std::string introduction;          // The lines before its run, such as a job script's "64 nodes".
  std::vector<Row> rows;
  std::vector<QuotedLine> unread;   // Lines that start like a row and do not go on like one.
  std::vector<QuotedLine> skipped;  // Sizes that the benchmark itself gave up on.
  std::optional<QuotedLine> fatal;
  std::optional<QuotedLine> invalid;     // A message that data arrived wrong.
  std::optional<QuotedLine> last_error;  // After the last row, and perhaps harmless.
  bool ends_without_newline = false;
};

}  // namespace pintick::tools::read
