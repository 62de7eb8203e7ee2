#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "import/limits.hpp"
#include "import/tables/scan_rows.hpp"
#include "import/tables/scan_text.hpp"
#include "support/strings.hpp"

namespace pintick::tools::read {

// Splits text into blocks, one for each table, in a single pass. Each line goes to the first of the
// parsers below that consumes it.
class Scanner {
 public:
  // `line` is `raw` without its prefixes.
  void scan(const RawLine& raw, const Line& line) {
    if (std::ranges::none_of(line.text, [](char c) { return is_digit(c) || is_letter(c); })) return;
    if (apply_parsers(row_parsers, raw, line)) return;

    text_line_count_ += 1 + raw.text.size() / bytes_per_counted_line;
    check_limit(text_line_count_, max_text_lines, "lines that are not rows of a table");
    if (apply_parsers(message_parsers, raw, line)) return;

    state_.preamble.has_text = true;
    if (line.text.size() <= max_header_length) apply_parsers(header_parsers, raw, line);
  }

  std::vector<Block> release_blocks() { return state_.blocks.release(); }

 private:
  using LineParser = bool (*)(ScanState&, const RawLine&, const Line&);

  static constexpr LineParser row_parsers[] = {scan_nccl_row, scan_row};
  static constexpr LineParser message_parsers[] = {scan_error_message, scan_title,
                                                   scan_damaged_row};
  static constexpr LineParser header_parsers[] = {scan_header_continuation, scan_repeated_header,
                                                  scan_header_or_caption};

  // The cost of a text line grows with its length, so a long one counts as several.
  static constexpr std::size_t bytes_per_counted_line = 100;

  bool apply_parsers(std::span<const LineParser> parsers, const RawLine& raw, const Line& line) {
    return std::ranges::any_of(parsers,
                               [&](LineParser parser) { return parser(state_, raw, line); });
  }

  ScanState state_;
  std::size_t text_line_count_ = 0;
};

}  // namespace pintick::tools::read
