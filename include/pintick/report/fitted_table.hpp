#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/table.hpp"

namespace pintick::report_detail {

// A memory size that could not be read is saved as 0.
std::string format_memory_cell(double bytes);

std::string truncate_name(const std::string& name, std::size_t columns);

// A column of names and columns of values, within the page width. A name that is too wide gets a
// line of its own.
class FittedTable {
 public:
  FittedTable(const char* title, std::initializer_list<const char*> header);

  void add(const std::string& name, std::initializer_list<std::string> figures);
  // Does not truncate `name`, however wide.
  void add_whole(const std::string& name, std::initializer_list<std::string> figures);

  std::string str() const;

 private:
  std::vector<std::string> names_;
  text::Table figures_;
};

}  // namespace pintick::report_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/fitted_table.ipp"
#endif
