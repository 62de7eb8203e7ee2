#pragma once

#include "pintick/base/finite.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/report/csv_row.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

inline std::string escape_csv_cell(const std::string& value) {
  std::string cell = text::printable(value);
  // A spreadsheet would run these as a formula.
  if (text::trim(cell).find_first_of("=+-@") == 0) cell.insert(0, "'");
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  return '"' + text::join(text::split(cell, '"'), "\"\"") + '"';
}

PINTICK_INLINE void CsvRow::append_to(std::string& out) const {
  out += record;
  for (const std::string_view cell : {name, label, x_name}) put_text(out, cell);
  put_number(out, x);
  put_text(out, unit);
  for (const std::optional<double>& cell : {value, low, high}) put_number(out, cell);
  put_text(out, details);
  out += '\n';
}

PINTICK_INLINE void CsvRow::put_text(std::string& out, std::string_view cell) {
  out += ',' + escape_csv_cell(std::string(cell));
}

PINTICK_INLINE void CsvRow::put_number(std::string& out, const std::optional<double>& cell) {
  out += ',';
  if (cell && base_detail::is_finite(*cell)) out += text::exact(*cell);
}

}  // namespace pintick::report_detail
PINTICK_DETAIL_END_UNTIMED
