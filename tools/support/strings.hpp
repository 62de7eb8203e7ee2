#pragma once

#include <charconv>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// String operations that pintick/base/text.hpp lacks. None depends on the locale.
namespace pintick::tools {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices);

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts);

// The non-empty runs of `line` between any of the characters of `separators`.
std::vector<std::string> split_tokens(std::string_view line, const char* separators = " \t");

// The number that is all of `text`, if it is in the range of Number.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  return result.ec == std::errc() && result.ptr == end ? std::optional(value) : std::nullopt;
}

// The code points of `text`, up to its first malformed or incomplete sequence.
std::u32string decode_utf8(std::string_view text);

}  // namespace pintick::tools
