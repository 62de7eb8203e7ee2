#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "pintick/base/config.hpp"

namespace pintick::text {

// printf into a string.
[[gnu::format(printf, 1, 2)]] std::string format(const char* pattern, ...);

// Without the spaces, tabs and line ends around it.
std::string trim(std::string_view text);

// Changes only A to Z, whatever the locale.
std::string lower(std::string_view text);

// True for an empty prefix.
constexpr bool starts_with(std::string_view text, std::string_view prefix) {
  return text.starts_with(prefix);
}

// True for an empty suffix.
constexpr bool ends_with(std::string_view text, std::string_view suffix) {
  return text.ends_with(suffix);
}

// Keeps empty parts, so that a parser can reject them.
std::vector<std::string> split(std::string_view text, char separator);

// The parts in order, with the separator between each two.
std::string join(const std::vector<std::string>& parts, std::string_view separator);

// "1 rank", "2 ranks".
std::string count(std::size_t n, std::string_view noun);

// Replaces each byte that is not part of well-formed UTF-8 with U+FFFD.
std::string valid_utf8(std::string_view text);

// For a terminal, where a control character in a name could move the cursor or forge a line.
std::string printable(std::string_view text);

// The user's input as an error message shows it: in quotes, printable and short.
std::string quoted(std::string_view text);

// Quoted as one argument for a POSIX shell.
std::string shell_word(std::string_view text);

}  // namespace pintick::text

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/base/text.ipp"
#endif
