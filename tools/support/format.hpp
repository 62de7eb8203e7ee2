#pragma once

#include <cstdio>
#include <format>
#include <string>
#include <string_view>

// std::format and std::print, whose formatters are compiled once instead of in each file. Qualify
// the calls, as in tools::format(...): argument-dependent lookup also finds std::format.
namespace pintick::tools {

std::string format_arguments(std::string_view pattern, std::format_args arguments);

// A write error is left in ferror(stream), where std::print would throw.
void print_arguments(std::FILE* stream, std::string_view pattern, std::format_args arguments);

template <class... Arguments>
std::string format(std::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
  return format_arguments(pattern.get(), std::make_format_args(arguments...));
}

template <class... Arguments>
void print(std::FILE* stream, std::format_string<const Arguments&...> pattern,
           const Arguments&... arguments) {
  print_arguments(stream, pattern.get(), std::make_format_args(arguments...));
}

}  // namespace pintick::tools
