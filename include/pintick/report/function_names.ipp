#pragma once

#include <algorithm>

#include "pintick/base/table.hpp"
#include "pintick/base/text.hpp"
#include "pintick/report/function_names.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

// The name with "..." for all that is inside more than `max_depth` angle brackets.
inline std::string elide_template_arguments(const std::string& name, int max_depth) {
  std::string out;
  int depth = 0;
  for (const char c : name) {
    if (c == '>' && depth > 0) --depth;
    const bool is_operator = out.ends_with("operator") || out.ends_with("operator<");
    if (depth <= max_depth) out += c;
    if (c == '<' && !is_operator && depth++ == max_depth) out += "...";
  }
  return out;
}

PINTICK_INLINE std::string shorten_function_name(const std::string& name, std::size_t columns,
                                                 const Profile& profile) {
  constexpr int max_depth = 4;
  std::string shortest = name;
  for (int depth = max_depth; depth >= 0 && text::width(shortest) > columns; --depth) {
    const std::string elided = elide_template_arguments(name, depth);
    const auto is_confusable = [&](const FunctionTime& other) {
      return other.name != name && elide_template_arguments(other.name, depth) == elided;
    };
    if (std::any_of(profile.functions.begin(), profile.functions.end(), is_confusable)) break;
    if (elided.size() < shortest.size()) shortest = elided;
  }
  return text::printable(shortest);
}

}  // namespace pintick::report_detail
PINTICK_DETAIL_END_UNTIMED
