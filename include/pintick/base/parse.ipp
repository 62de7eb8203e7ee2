#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>

#include "pintick/base/parse.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::base_detail {

// Unlike substr, this cannot throw, and so needs no symbol of the C++ runtime.
inline std::string_view consume_prefix(std::string_view& input, std::size_t length) noexcept {
  const std::string_view prefix(input.data(), std::min(length, input.size()));
  input.remove_prefix(prefix.size());
  return prefix;
}

inline constexpr const char* white_space = " \t\r\n";

// from_chars accepts neither leading white space nor a plus sign, which users' settings may have.
inline void consume_number_prefix(std::string_view& input) noexcept {
  consume_prefix(input, input.find_first_not_of(white_space));
  if (input.starts_with('+')) input.remove_prefix(1);
}

PINTICK_INLINE std::string_view consume_until(std::string_view& input, char separator) noexcept {
  const std::string_view part = consume_prefix(input, input.find(separator));
  consume_prefix(input, 1);
  return part;
}

PINTICK_INLINE std::string_view consume_token(std::string_view& input) noexcept {
  consume_prefix(input, input.find_first_not_of(white_space));
  return consume_prefix(input, input.find_first_of(white_space));
}

PINTICK_INLINE std::optional<std::int64_t> consume_integer(std::string_view& input,
                                                           int base) noexcept {
  consume_number_prefix(input);
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(input.data(), input.data() + input.size(), value, base);
  if (error != std::errc{}) return std::nullopt;
  input.remove_prefix(static_cast<std::size_t>(end - input.data()));
  return value;
}

PINTICK_INLINE std::optional<std::int64_t> parse_leading_integer(std::string_view input,
                                                                 int base) noexcept {
  return consume_integer(input, base);
}

PINTICK_INLINE std::optional<std::int64_t> parse_integer(std::string_view input,
                                                         int base) noexcept {
  const auto value = consume_integer(input, base);
  return input.empty() ? value : std::nullopt;
}

PINTICK_INLINE double parse_leading_double(std::string_view input) noexcept {
  consume_number_prefix(input);
  double value = 0;
  std::from_chars(input.data(), input.data() + input.size(), value);
  return value;
}

PINTICK_INLINE bool is_digits(std::string_view input) noexcept {
  return !input.empty() && input.find_first_not_of("0123456789") == std::string_view::npos;
}

PINTICK_INLINE bool has_token(std::string_view list, std::string_view token) noexcept {
  while (!list.empty()) {
    if (consume_token(list) == token) return true;
  }
  return false;
}

PINTICK_INLINE std::string_view find_field(std::string_view content,
                                           std::string_view key) noexcept {
  while (!content.empty()) {
    std::string_view line = consume_until(content, '\n');
    if (consume_prefix(line, key.size()) != key) continue;
    consume_prefix(line, line.find_first_not_of(" \t:"));
    return line;
  }
  return {};
}

PINTICK_INLINE double parse_field(std::string_view content, std::string_view key) noexcept {
  return static_cast<double>(parse_leading_integer(find_field(content, key)).value_or(0));
}

}  // namespace pintick::base_detail
PINTICK_DETAIL_END_UNTIMED
