#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "import/limits.hpp"
#include "import/tables/block.hpp"
#include "import/tables/context.hpp"
#include "import/text/lines.hpp"

// The state that the scanner's line parsers share.
namespace pintick::tools::read {

// The blocks so far. Only the last can be open, which means that it accepts rows.
class BlockList {
 public:
  bool empty() const { return blocks_.empty(); }
  bool is_open() const { return is_open_; }
  Block& back() { return blocks_.back(); }
  Header* get_open_header() { return is_open_ && back().header ? &*back().header : nullptr; }

  Block& open() {
    // A title that names a unit can pass for a header, and leaves an empty block.
    if (is_open_ && back().rows.empty() && !back().fatal && back().skipped.empty()) discard_open();
    check_limit(blocks_.size() + 1, max_tables, "tables");
    is_open_ = true;
    return blocks_.emplace_back();
  }

  void close() { is_open_ = false; }

  void discard_open() {
    blocks_.pop_back();
    close();
  }

  void append_row(Row row) {
    cell_count_ += row.cells.size();
    check_limit(cell_count_, max_cells, "cells");
    back().rows.push_back(std::move(row));
  }

  std::vector<Block> release() { return std::move(blocks_); }

 private:
  std::vector<Block> blocks_;
  bool is_open_ = false;
  std::size_t cell_count_ = 0;
};

// What was read since the last row.
struct Preamble {
  bool has_text = false;
  bool repeats_header = false;
  std::string introduction{};
  std::optional<Header> candidate_header{};  // The next row confirms it, or does not fit it.
};

struct ScanState {
  BlockList blocks;
  Preamble preamble;
  ContextReader context_reader;
  std::string caption;            // For the next block.
  std::string introduction;       // For all blocks up to the next introduction.
  bool header_has_label = false;  // Whether the latest header's line had a Line::label.

  Tool get_tool() const { return context_reader.context().tool; }

  void open_block(const RawLine& raw, std::optional<Header> header) {
    Block& block = blocks.open();
    block.line = raw.number;
    block.context = context_reader.context();
    block.header = std::move(header);
    block.caption = std::exchange(caption, "");
    preamble.candidate_header.reset();
  }

  void append_row(const RawLine& raw, Cells cells) {
    Block& block = blocks.back();
    if (block.rows.empty()) {
      if (!preamble.introduction.empty()) introduction = preamble.introduction;
      block.introduction = introduction;
    }
    blocks.append_row({raw.number, std::move(cells)});
    block.last_error.reset();
    block.ends_without_newline = !raw.terminated;
    context_reader.end_table();
    preamble = {};
  }
};

}  // namespace pintick::tools::read
