#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "pintick/base/config.hpp"

namespace pintick::text {

// Terminal columns taken by UTF-8 text, counting one for each character.
std::size_t width(std::string_view text);

}  // namespace pintick::text

namespace pintick::base_detail {

// Joins `words`, which must not be empty, into lines of at most `columns`.
std::string fill_lines(const std::vector<std::string>& words, std::string_view indent,
                       std::size_t columns = 100);

}  // namespace pintick::base_detail

namespace pintick::text {

// Breaks a paragraph at spaces. Lines after the first start with `indent`.
std::string wrap(std::string_view paragraph, std::string_view indent, std::size_t columns = 100);

// Aligned columns. The first `left_columns` are left-aligned, and the rest right-aligned.
class Table {
 public:
  explicit Table(const std::vector<std::string>& header, std::size_t left_columns = 1);

  void add(std::vector<std::string> row);

  std::string str() const;

 private:
  std::size_t left_columns_;
  std::vector<std::size_t> widths_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace pintick::text

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/base/table.ipp"
#endif
