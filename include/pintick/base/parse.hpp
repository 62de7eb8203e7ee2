#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include "pintick/base/config.hpp"

// Tokenising and number parsing that do not allocate, throw or depend on the locale.
namespace pintick::base_detail {

// Removes and returns the text before the first `separator`, or all of `input` if it has none. The
// separator is removed too.
std::string_view consume_until(std::string_view& input, char separator) noexcept;

// Removes and returns the next run of characters other than white space. Empty at the end.
std::string_view consume_token(std::string_view& input) noexcept;

// Removes leading white space and an integer from `input`. Empty if there is none or it overflows.
std::optional<std::int64_t> consume_integer(std::string_view& input, int base = 10) noexcept;

// The integer that `input` starts with, as in "812 kB".
std::optional<std::int64_t> parse_leading_integer(std::string_view input, int base = 10) noexcept;

// The integer that is all of `input`, apart from leading white space.
std::optional<std::int64_t> parse_integer(std::string_view input, int base = 10) noexcept;

// The decimal number that `input` starts with, as in "2.5 Gb/sec"; 0 if there is none.
double parse_leading_double(std::string_view input) noexcept;

// Whether `input` is one or more decimal digits.
bool is_digits(std::string_view input) noexcept;

// Whether `token` is an entry of the space-separated `list`.
bool has_token(std::string_view list, std::string_view token) noexcept;

// The rest of the first line that starts with `key`, without leading blanks and colons. Empty if
// there is no such line.
std::string_view find_field(std::string_view content, std::string_view key) noexcept;

// The integer in that field, as in "VmHWM:  812 kB"; 0 if there is none.
double parse_field(std::string_view content, std::string_view key) noexcept;

}  // namespace pintick::base_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/base/parse.ipp"
#endif
