#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "import/text/unit.hpp"
#include "pintick/base/text.hpp"
#include "support/strings.hpp"

// Splits a line of a table into cells, and parses numbers with either decimal mark.
namespace pintick::tools::read {

// The value if `decimal` is the decimal mark and the other mark groups thousands, or nothing.
std::optional<double> parse_grouped_number(std::string_view digits, char decimal);

std::size_t count_decimals(std::string_view digits);

// Learns a table's decimal mark from the numbers that can be read in one way only.
class DecimalMark {
 public:
  void observe(std::string_view digits) {
    if (digits.find_first_of(".,") == std::string_view::npos) return;
    const bool point = parse_grouped_number(digits, '.').has_value();
    const bool comma = parse_grouped_number(digits, ',').has_value();
    saw_point_ = saw_point_ || (point && !comma);
    saw_comma_ = saw_comma_ || (comma && !point);
  }

  // Nothing for "1,234" where no other number settles it.
  std::optional<double> value(std::string_view digits) const {
    const auto point = parse_grouped_number(digits, '.');
    if (digits.find_first_of(".,") == std::string_view::npos) return point;
    const auto comma = parse_grouped_number(digits, ',');
    if (!point || !comma) return point ? point : comma;
    if (saw_point_ != saw_comma_) return saw_point_ ? point : comma;
    return !saw_comma_ && !digits.contains(",") ? point : std::nullopt;
  }

 private:
  bool saw_point_ = false;
  bool saw_comma_ = false;
};

// 0 unless `word` starts with a count of a sensible size.
int parse_count(const std::string& word);

struct Cell {
  std::string text;  // Without the unit, for a number.
  bool numeric = false;
  Unit unit{};
  bool ditto = false;  // A lone quotation mark, which stands for the cell above.

  bool is_missing() const {
    return !numeric && is_one_of(text::lower(text), {"", "-", "--", "?", "n/a", "#n/a", "na", "nan",
                                                     "-nan", "inf", "null", "none", "\\n"});
  }
  bool is_verdict() const {
    return !numeric && is_one_of(text::lower(text), {"pass", "passed", "fail", "failed"});
  }
};

using Cells = std::vector<Cell>;

Cell make_cell(std::string_view raw);

// Fields between separators, with CSV's quoting. Empty fields at the end are padding.
std::vector<std::string> split_fields(std::string_view line, char separator);

bool is_filler(const Cell& cell);

// Words, with a unit joined to the number before it: "2 ranks - 1.44 usec" gives three cells.
Cells split_words(std::string_view line);

// A separator of ' ' stands for any run of blanks.
Cells split_cells(std::string_view line, char separator);

std::size_t count_numbers(const Cells& cells);

}  // namespace pintick::tools::read
