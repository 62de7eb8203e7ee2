#pragma once

#include <optional>
#include <string>
#include <utility>

#include "import/tables/error_lines.hpp"
#include "import/tables/header_line.hpp"
#include "import/tables/scan_state.hpp"
#include "import/tool.hpp"
#include "pintick/base/text.hpp"
#include "support/strings.hpp"

// The scanner's parsers for the lines between rows. Each scan_ function returns whether it consumed
// the line.
namespace pintick::tools::read {

inline bool scan_error_message(ScanState& state, const RawLine& raw, const Line& line) {
  const bool follows_title = !state.blocks.is_open() && state.get_tool() != Tool::unknown;
  if (!follows_title && state.blocks.empty()) return false;
  // The stripped prefix may hold the error itself.
  const std::string raw_lower = text::lower(std::string(raw.text));
  if (follows_title) {
    if (!reports_fatal_error(raw_lower)) return false;
    state.open_block(raw, {});  // The run ended before its header.
  }

  Block& block = state.blocks.back();
  const std::string lower = text::lower(line.text);
  const QuotedLine quoted{raw.number, line.text};
  if (reports_skipped_size(lower)) {
    keep_first_lines(block.skipped, quoted);
  } else if (reports_wrong_data(raw_lower)) {
    if (!block.invalid) block.invalid = quoted;
  } else if (reports_fatal_error(raw_lower) || reports_fatal_error(lower)) {
    if (!block.fatal) block.fatal = quoted;
  } else {
    // Such a line may still be a title or a header.
    if (state.blocks.is_open() && !block.last_error && mentions_error(raw_lower))
      block.last_error = quoted;
    return false;
  }
  state.preamble.has_text = true;
  return true;
}

// A benchmark's title, or the command that launched it.
inline bool scan_title(ScanState& state, const RawLine&, const Line& line) {
  const std::string lower = text::lower(line.text);
  if (!state.context_reader.read(line.text, lower)) return false;
  state.preamble.candidate_header.reset();
  // OSU 7.2 names each datatype under one header.
  const Header* header = state.blocks.get_open_header();
  if (header && lower.contains("# datatype:")) {
    state.preamble.candidate_header = *header;
    if (state.blocks.back().rows.empty()) state.blocks.discard_open();
  }
  state.blocks.close();
  state.caption.clear();
  return true;
}

inline bool scan_header_continuation(ScanState& state, const RawLine& raw, const Line& line) {
  Header* header = state.blocks.get_open_header();
  if (header && state.blocks.back().rows.empty() && continue_header(*header, line.text))
    return true;
  std::optional<Header>& candidate = state.preamble.candidate_header;
  if (!candidate || !continue_header(*candidate, line.text)) return false;
  state.open_block(raw, candidate);
  return true;
}

// A repeated header opens no block; the sizes under it may.
inline bool scan_repeated_header(ScanState& state, const RawLine&, const Line& line) {
  const Header* header = state.blocks.get_open_header();
  if (!header || header->text != line.text || !has_axis(*header)) return false;
  state.preamble.repeats_header = true;
  return true;
}

// Keeps the end of what a job script or a person wrote before a run, without the benchmark's lines.
inline void extend_introduction(ScanState& state, const std::string& line) {
  constexpr std::size_t max_length = 256;
  const bool is_between_runs = (state.blocks.is_open() && !state.blocks.back().rows.empty()) ||
                               state.get_tool() == Tool::unknown;
  if (!is_between_runs || contains_any(line, {"MPI_Finalize", "Avg bus bandwidth", "Out of bounds",
                                              "test concluded", "NCCL INFO"})) {
    return;
  }
  std::string& lines = state.preamble.introduction;
  lines += line.substr(0, max_length) + '\n';
  if (lines.size() > max_length) lines.erase(0, lines.size() - max_length);
}

// Consumes any line.
inline bool scan_header_or_caption(ScanState& state, const RawLine& raw, const Line& line) {
  Header header = parse_header(line.text);
  const HeaderLikeness likeness = classify_header_line(header, line.text);
  if (likeness == HeaderLikeness::certain) {
    state.header_has_label = !line.label.empty();
    state.open_block(raw, std::move(header));
    return true;
  }
  extend_introduction(state, line.text);
  // A candidate with an axis is replaced only by another with one, and ends the caption.
  std::optional<Header>& candidate = state.preamble.candidate_header;
  const auto candidate_has_axis = [&] { return candidate && has_axis(*candidate); };
  if (likeness == HeaderLikeness::possible && (has_axis(header) || !candidate_has_axis())) {
    candidate = std::move(header);
    if (!state.blocks.is_open()) state.header_has_label = !line.label.empty();
  }
  if (!candidate_has_axis()) state.caption = line.text;
  return true;
}

}  // namespace pintick::tools::read
