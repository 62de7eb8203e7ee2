#include "support/format.hpp"

namespace pintick::tools {

std::string format_arguments(std::string_view pattern, std::format_args arguments) {
  return std::vformat(pattern, arguments);
}

void print_arguments(std::FILE* stream, std::string_view pattern, std::format_args arguments) {
  const std::string text = format_arguments(pattern, arguments);
  std::fwrite(text.data(), 1, text.size(), stream);
}

}  // namespace pintick::tools
