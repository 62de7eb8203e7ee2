#pragma once

#include <optional>
#include <string>
#include <utility>

#include "import/limits.hpp"
#include "import/tables/block_rows.hpp"
#include "import/tables/nccl.hpp"
#include "import/tables/row.hpp"
#include "import/tables/scan_state.hpp"
#include "import/tool.hpp"
#include "support/strings.hpp"

// The scanner's parsers for the rows of a table. Each scan_ function returns whether it consumed
// the line.
namespace pintick::tools::read {

inline double get_nccl_size(const Cells& cells) {
  return parse_number<double>(cells[0].text).value_or(0);
}

// Sizes rise within a run, and the next run starts at the first size again or below it.
inline bool continues_nccl_block(const Block& block, const NcclRow& row, std::size_t line_number) {
  if (block.context.mode != row.mode) return false;
  if (row.cells.empty() || block.rows.empty()) return true;
  const double size = get_nccl_size(row.cells);
  if (size >= get_nccl_size(block.rows.back().cells)) return true;
  if (size <= get_nccl_size(block.rows.front().cells)) return false;
  throw make_line_error(
      line_number,
      "the rows of several nccl-tests jobs are mixed; give each job a file of its own");
}

inline bool scan_nccl_row(ScanState& state, const RawLine& raw, const Line& line) {
  std::optional<NcclRow> row = parse_nccl_row(line.text);
  if (!row) return false;
  const Header* header = state.blocks.get_open_header();
  // Without nccl-tests' arithmetic, a datatype's name may occur in any table.
  if (row->cells.empty() &&
      (state.preamble.candidate_header || (header && !is_nccl_header(header))))
    return false;

  state.context_reader.expect_nccl();
  if (!is_nccl_header(header) || !continues_nccl_block(state.blocks.back(), *row, raw.number)) {
    state.open_block(raw, make_nccl_header());
    state.blocks.back().context.mode = row->mode;
  }
  if (row->cells.empty()) {
    keep_first_lines(state.blocks.back().unread, {raw.number, line.text});
  } else if (get_nccl_size(row->cells) > 0) {  // Sizes too small to divide among the ranks are 0.
    state.append_row(raw, std::move(row->cells));
  }
  return true;
}

// Splits `line` at the separator of the nearest header, or else at one of its own.
inline std::optional<Cells> split_row(ScanState& state, const Line& line, bool is_netpipe) {
  const Header* header = state.blocks.get_open_header();
  std::string body = line.text;
  // Unless the header had a label too, "1024:" is the first cell and "rank0:" marks a log line.
  if (!line.label.empty() && !state.header_has_label && !is_netpipe) {
    const std::size_t width = header ? header->columns.size() : 2;
    if (!is_digit(line.label[0])) {
      if (header) return {};
    } else if (count_numbers(split_words(line.text)) + 1 == width) {
      body = line.label + ' ' + line.text;
    }
  }
  const std::optional<Header>& candidate = state.preamble.candidate_header;
  std::optional<Cells> cells;
  if (candidate && (!state.blocks.is_open() || candidate->separator != ' '))
    cells = parse_row_with_header(*candidate, body);
  if (!cells && header && !is_netpipe) cells = parse_row_with_header(*header, body);
  if (!cells) cells = parse_headerless_row(body);
  return cells;
}

// For the first row of a table. A run that is pasted without its header inherits the previous one.
inline std::optional<Header> choose_header(ScanState& state, const Cells& cells) {
  const std::optional<Header>& candidate = state.preamble.candidate_header;
  if (candidate && fit_columns(*candidate, cells.size())) return candidate;
  if (!state.blocks.is_open() || cells[0].unit.is_axis()) return {};
  const Block& previous = state.blocks.back();
  if (previous.rows.empty() || previous.rows.front().cells.size() != cells.size()) return {};
  return previous.header;
}

inline bool scan_row(ScanState& state, const RawLine& raw, const Line& line) {
  BlockList& blocks = state.blocks;
  const Preamble& preamble = state.preamble;
  const bool in_nccl_block = is_nccl_header(blocks.get_open_header());
  const bool awaits_nccl_row = !blocks.is_open() && state.get_tool() == Tool::nccl;
  // Numbers under nccl-tests' heading that are not its rows must not be read as another table.
  if (!preamble.candidate_header && (awaits_nccl_row || in_nccl_block)) {
    if (awaits_nccl_row && parse_headerless_row(line.text))
      state.open_block(raw, make_nccl_header());
    return false;
  }

  const bool is_netpipe = line.text.contains("times -->");
  std::optional<Cells> cells = split_row(state, line, is_netpipe);
  if (!cells || cells->size() > max_row_width) return false;
  Row row{raw.number, std::move(*cells)};
  if (blocks.is_open() && complete_wrapped_row(blocks.back(), row)) return true;
  if (row.cells.size() == 1 && !(blocks.is_open() && expects_single_number(blocks.back())))
    return false;

  if (!blocks.is_open() || in_nccl_block ||
      starts_other_table(blocks.back(), row.cells[0], is_netpipe, preamble.has_text)) {
    const bool inherits_header =
        preamble.has_text && !preamble.candidate_header && !preamble.repeats_header;
    state.open_block(raw, is_netpipe ? std::nullopt : choose_header(state, row.cells));
    blocks.back().header_is_inherited = inherits_header;
  }
  if (is_netpipe) {
    Context& context = blocks.back().context;
    context.tool = Tool::netpipe;
    context.benchmark.clear();
    context.decimal_megabits = !line.text.contains(" bytes ");
  }
  state.append_row(raw, std::move(row.cells));
  return true;
}

inline bool scan_damaged_row(ScanState& state, const RawLine& raw, const Line& line) {
  if (!state.blocks.is_open() || !is_damaged_row(state.blocks.back(), line.text)) return false;
  keep_first_lines(state.blocks.back().unread, {raw.number, line.text});
  return true;
}

}  // namespace pintick::tools::read
