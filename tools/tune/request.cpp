#include "tune/request.hpp"

#include <algorithm>
#include <set>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/records/launchers.hpp"
#include "support/format.hpp"
#include "support/strings.hpp"

namespace pintick::tools::tune {
namespace {

constexpr const char* name_characters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

bool is_assignment(const std::string& argument) {
  const std::size_t end = argument.find_first_not_of(name_characters);
  return end != 0 && end != std::string::npos && argument[end] == '=';
}

}  // namespace

int parse_positive_integer(const std::string& argument) {
  const std::string digits = text::trim(argument);
  constexpr std::size_t max_digit_count = 9;
  return digits.size() <= max_digit_count ? std::max(parse_number<int>(digits).value_or(0), 0) : 0;
}

std::vector<int> parse_ranks(const std::vector<std::string>& arguments) {
  std::vector<int> counts;
  for (const std::string& list : arguments) {
    for (const std::string& argument : text::split(list, ',')) {
      counts.push_back(parse_positive_integer(argument));
      if (counts.back() > 0) continue;
      throw Error("--ranks " + text::quoted(list) +
                  " is invalid; give positive integers, like 32,64");
    }
  }
  return counts;
}

std::vector<Param> parse_params(const std::vector<std::string>& arguments) {
  std::set<std::string> taken = {"ranks", "threads", "policy", "nodes", "ranks_per_node"};
  std::vector<Param> params;
  for (const std::string& argument : arguments) {
    const auto refuse = [&](const std::string& cause) {
      return Error(tools::format("--param {} {}", text::quoted(argument), cause));
    };
    const std::size_t sign = argument.find('=');
    Param param{text::trim(argument.substr(0, sign)), {}};
    if (sign == std::string::npos || !is_assignment(param.name + '='))
      throw refuse("is invalid; write it like block=16,32,64");
    if (!taken.insert(param.name).second)
      throw refuse("uses a name that is taken; give each name once, and none of tune's own");
    for (const std::string& value : text::split(argument.substr(sign + 1), ',')) {
      param.values.push_back(text::trim(value));
      if (param.values.back().empty()) throw refuse("has an empty value; remove the extra comma");
      if (value != text::valid_utf8(value)) throw refuse("is not UTF-8; retype it");
    }
    params.push_back(param);
  }
  return params;
}

void set_program(Request& request, const std::vector<std::string>& arguments) {
  auto first = arguments.begin();
  if (arguments.size() > 1 && arguments[0] == "env" && is_assignment(arguments[1])) ++first;
  const auto program = std::find_if_not(first, arguments.end(), is_assignment);
  request.assignments.assign(first, program);
  request.program.assign(program, arguments.end());
  if (request.program.empty())
    throw Error("there is no program to tune; name it after --, as in: pintick tune -- ./app");
  const std::string name = program->substr(program->rfind('/') + 1);
  if (records_detail::is_launcher_command(name.substr(0, name.find('.')))) {
    throw Error("tune starts " + text::printable(name) +
                " itself; name only the program after --, and give any options of the launcher"
                " with --launcher");
  }
  for (const std::string& assignment : request.assignments) {
    if (!assignment.starts_with("OMP_NUM_THREADS=") || assignment == "OMP_NUM_THREADS={threads}")
      continue;
    throw Error("tune sets OMP_NUM_THREADS itself; give the counts to try with --threads");
  }
}

std::vector<std::string> split_arguments(const std::string& line) {
  std::vector<std::string> arguments;
  bool in_argument = false;
  char quote = 0;
  for (const char c : line) {
    const bool blank = quote == 0 && (c == ' ' || c == '\t' || c == '\n');
    if (!blank && !in_argument) arguments.emplace_back();
    in_argument = !blank;
    if (quote == 0 && (c == '\'' || c == '"')) {
      quote = c;
    } else if (c == quote) {
      quote = 0;
    } else if (in_argument) {
      arguments.back() += c;
    }
  }
  if (quote != 0) throw Error(text::quoted(line) + " has a quote that is never closed");
  return arguments;
}

std::string expand_placeholders(const std::string& pattern, const Tags& values) {
  std::string out;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const std::size_t end =
        pattern[at] == '{' ? pattern.find_first_not_of(name_characters, at + 1) : std::string::npos;
    // ${threads} in a script is the shell's own.
    const bool braced =
        end != std::string::npos && pattern[end] == '}' && (at == 0 || pattern[at - 1] != '$');
    const std::string name = braced ? pattern.substr(at + 1, end - at - 1) : "";
    if (braced && values.has(name)) {
      out += values.get(name);
      at = end;
    } else {
      out += pattern[at];
    }
  }
  return out;
}

}  // namespace pintick::tools::tune
