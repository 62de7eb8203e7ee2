#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "pintick/base/config.hpp"

namespace pintick::report_detail {

// One line of the table. Each kind of record fills the columns that it has. It owns no text,
// so it must be appended in the statement that makes it.
struct CsvRow {
  std::string_view record;
  std::string_view name;
  std::string_view label{};
  std::string_view x_name{};
  std::optional<double> x{};
  std::string_view unit{};
  std::optional<double> value{};
  std::optional<double> low{};
  std::optional<double> high{};
  std::string_view details{};

  void append_to(std::string& out) const;

  static void put_text(std::string& out, std::string_view cell);
  static void put_number(std::string& out, const std::optional<double>& cell);
};

}  // namespace pintick::report_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/csv_row.ipp"
#endif
