#pragma once

#include <cstdarg>
#include <cstdio>

#include "pintick/base/text.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::text {

PINTICK_INLINE std::string format(const char* pattern, ...) {
  std::va_list arguments;
  va_start(arguments, pattern);
  const int size = std::vsnprintf(nullptr, 0, pattern, arguments);
  va_end(arguments);
  std::string out(size > 0 ? static_cast<std::size_t>(size) : 0, '\0');
  va_start(arguments, pattern);
  std::vsnprintf(out.data(), out.size() + 1, pattern, arguments);
  va_end(arguments);
  return out;
}

PINTICK_INLINE std::string trim(std::string_view text) {
  const char* blanks = " \t\r\n";
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(blanks) - first + 1));
}

PINTICK_INLINE std::string lower(std::string_view text) {
  std::string out(text);
  for (char& c : out) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return out;
}

PINTICK_INLINE std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.emplace_back(text);
  return parts;
}

PINTICK_INLINE std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string out;
  for (std::size_t i = 0; i < parts.size(); ++i) out.append(i ? separator : "").append(parts[i]);
  return out;
}

PINTICK_INLINE std::string count(std::size_t n, std::string_view noun) {
  return std::to_string(n) + ' ' + std::string(noun) + (n == 1 ? "" : "s");
}

// Not iconv or mbrtowc: they load files and take locks, which a report from a signal or at exit
// must not, and glibc's decoder accepts values past U+10FFFF.
PINTICK_INLINE std::string valid_utf8(std::string_view text) {
  std::string out;
  const auto byte = [&](std::size_t i) {
    return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U;
  };
  for (std::size_t i = 0; i < text.size();) {
    const unsigned lead = byte(i);
    const std::size_t length = lead < 0x80 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    // The second byte's range rules out overlong forms, surrogates and values past U+10FFFF.
    const unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    bool valid =
        length == 1 || (lead >= 0xC2 && lead <= 0xF4 && byte(i + 1) >= low && byte(i + 1) <= high);
    for (std::size_t k = 2; k < length; ++k) valid = valid && (byte(i + k) & 0xC0) == 0x80;
    out += valid ? text.substr(i, length) : "\xEF\xBF\xBD";
    i += valid ? length : 1;
  }
  return out;
}

PINTICK_INLINE std::string printable(std::string_view text) {
  std::string out = valid_utf8(text);
  for (char& c : out) {
    if (static_cast<unsigned char>(c) < 0x20 || c == 0x7F) c = '?';
  }
  return out;
}

PINTICK_INLINE std::string quoted(std::string_view text) {
  constexpr std::size_t max_length = 120;
  return "'" + printable(text.substr(0, max_length)) + (text.size() > max_length ? "...'" : "'");
}

PINTICK_INLINE std::string shell_word(std::string_view text) {
  const char* safe_characters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
  if (!text.empty() && text.find_first_not_of(safe_characters) == std::string::npos)
    return std::string(text);
  return "'" + join(split(text, '\''), "'\\''") + "'";
}

}  // namespace pintick::text
PINTICK_DETAIL_END_UNTIMED
