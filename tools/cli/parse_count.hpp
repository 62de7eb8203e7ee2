#pragma once

#include <charconv>
#include <optional>
#include <string_view>
#include <system_error>

namespace pintick::cli {

// The value of `digits`. Unset unless it consists of decimal digits only, and fits an int.
inline std::optional<int> parse_count(std::string_view digits) {
  int value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc{} || end != digits.end() || digits.starts_with('-')) return std::nullopt;
  return value;
}

}  // namespace pintick::cli
