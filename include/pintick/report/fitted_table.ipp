#pragma once

#include <algorithm>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/report/fitted_table.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

PINTICK_INLINE std::string format_memory_cell(double bytes) {
  return bytes > 0 ? text::bytes(bytes) : "-";
}

inline constexpr std::size_t page_columns = 100;

PINTICK_INLINE std::string truncate_name(const std::string& name, std::size_t columns) {
  std::string out = text::printable(name);
  if (text::width(out) <= columns) return out;
  std::size_t end = 0;
  for (std::size_t kept = 0; kept + 3 < columns; ++kept) {
    for (++end; (out[end] & 0xC0) == 0x80;) ++end;
  }
  return out.substr(0, end) + "...";
}

PINTICK_INLINE FittedTable::FittedTable(const char* title,
                                        std::initializer_list<const char*> header)
    : names_(1, title), figures_(std::vector<std::string>(header.begin(), header.end()), 0) {}

PINTICK_INLINE void FittedTable::add(const std::string& name,
                                     std::initializer_list<std::string> figures) {
  add_whole(truncate_name(name, page_columns), figures);
}

PINTICK_INLINE void FittedTable::add_whole(const std::string& name,
                                           std::initializer_list<std::string> figures) {
  names_.push_back(text::printable(name));
  figures_.add(figures);
}

PINTICK_INLINE std::string FittedTable::str() const {
  if (names_.size() == 1) return {};
  const std::vector<std::string> lines = text::split(figures_.str(), '\n');
  const std::size_t available_width =
      page_columns - std::min(page_columns, text::width(lines[0]) + 2);
  std::size_t column = 0;
  for (const std::string& name : names_) {
    if (text::width(name) <= available_width) column = std::max(column, text::width(name));
  }
  std::string out;
  for (std::size_t i = 0; i < names_.size(); ++i) {
    const std::size_t used = text::width(names_[i]);
    out += names_[i] + (used > column ? "\n" : "");
    out += std::string(column + 2 - (used > column ? 0 : used), ' ') + lines[i] + '\n';
  }
  return out;
}

}  // namespace pintick::report_detail
PINTICK_DETAIL_END_UNTIMED
