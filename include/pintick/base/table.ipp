#pragma once

#include <algorithm>
#include <utility>

#include "pintick/base/table.hpp"
#include "pintick/base/text.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::text {

PINTICK_INLINE std::size_t width(std::string_view text) {
  std::size_t columns = 0;
  for (const char c : text) columns += (c & 0xC0) != 0x80 ? 1 : 0;
  return columns;
}

}  // namespace pintick::text

namespace pintick::base_detail {

PINTICK_INLINE std::string fill_lines(const std::vector<std::string>& words,
                                      std::string_view indent, std::size_t columns) {
  std::string out;
  std::size_t line_width = 0;
  for (const std::string& word : words) {
    if (line_width > indent.size() && line_width + text::width(word) > columns) {
      out.back() = '\n';
      out += indent;
      line_width = indent.size();
    }
    out += word + ' ';
    line_width += text::width(word) + 1;
  }
  out.back() = '\n';
  return out;
}

}  // namespace pintick::base_detail

namespace pintick::text {

PINTICK_INLINE std::string wrap(std::string_view paragraph, std::string_view indent,
                                std::size_t columns) {
  return base_detail::fill_lines(split(printable(paragraph), ' '), indent, columns);
}

PINTICK_INLINE Table::Table(const std::vector<std::string>& header, std::size_t left_columns)
    : left_columns_(left_columns) {
  add(header);
}

PINTICK_INLINE void Table::add(std::vector<std::string> row) {
  while (widths_.size() < row.size()) widths_.push_back(0);
  for (std::size_t i = 0; i < row.size(); ++i) {
    row[i] = printable(row[i]);
    // One huge name must not pad every row.
    widths_[i] = std::max(widths_[i], std::min<std::size_t>(width(row[i]), 100));
  }
  rows_.push_back(std::move(row));
}

PINTICK_INLINE std::string Table::str() const {
  std::string out;
  for (const auto& row : rows_) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths_[i] - std::min(widths_[i], width(row[i])), ' ');
      line += (i < left_columns_ ? row[i] + padding : padding + row[i]) + "  ";
    }
    out += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return out;
}

}  // namespace pintick::text
PINTICK_DETAIL_END_UNTIMED
