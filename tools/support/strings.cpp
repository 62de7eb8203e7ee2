#include "support/strings.hpp"

#include <iconv.h>

#include <algorithm>
#include <memory>

namespace pintick::tools {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::any_of(choices, [&](std::string_view choice) {
    // Testing the first character saves most calls to memcmp.
    return word.size() == choice.size() &&
           (word.empty() || (word[0] == choice[0] && word == choice));
  });
}

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return text.contains(part); });
}

std::vector<std::string> split_tokens(std::string_view line, const char* separators) {
  std::vector<std::string> tokens;
  for (auto start = line.find_first_not_of(separators); start != std::string_view::npos;) {
    const auto end = line.find_first_of(separators, start);
    tokens.emplace_back(line.substr(start, end - start));
    start = line.find_first_not_of(separators, end);
  }
  return tokens;
}

std::u32string decode_utf8(std::string_view text) {
  // This conversion is built into glibc, and so needs no gconv module at run time.
  static_assert(sizeof(wchar_t) == sizeof(char32_t));
  thread_local const std::unique_ptr<void, int (*)(iconv_t)> converter(
      iconv_open("WCHAR_T", "UTF-8"), iconv_close);
  std::u32string code_points(text.size(), U'\0');
  char* input = const_cast<char*>(text.data());
  char* output = reinterpret_cast<char*>(code_points.data());
  std::size_t input_bytes = text.size();
  std::size_t free_bytes = code_points.size() * sizeof(char32_t);
  iconv(converter.get(), &input, &input_bytes, &output, &free_bytes);
  code_points.resize(code_points.size() - free_bytes / sizeof(char32_t));
  return code_points;
}

}  // namespace pintick::tools
