#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pintick/base/named.hpp"
#include "pintick/placement/restrictions.hpp"

namespace pintick::tools::tune {

// One of the user's own parameters. The first value is the current one.
struct Param {
  std::string name;
  std::vector<std::string> values;
};

// What the user asked of `pintick tune`. An empty list or text leaves the choice to us.
struct Request {
  std::vector<std::string> assignments{};  // NAME=VALUE, for the program's environment.
  std::vector<std::string> program{};      // With its arguments.
  std::string standard_input{};            // The file that it reads there.
  std::vector<int> ranks{};
  std::vector<int> threads{};
  std::vector<std::string> policies{};
  Restrictions restrictions{};
  std::vector<Param> params{};
  std::vector<std::string> templates{};
  std::vector<std::string> inputs{};
  std::vector<std::string> writable{};  // What trials may change besides their own directories.
  std::string launcher{};
  std::string app{};
  std::string step{};
  std::string step_file{};
  std::string steps{};
  std::string same{};
  std::optional<double> tolerance{};
};

// These read the options' arguments, and throw an Error that names the option.
std::vector<int> parse_ranks(const std::vector<std::string>& arguments);
std::vector<Param> parse_params(const std::vector<std::string>& arguments);
// Takes the leading assignments and the program from the arguments after "--".
void set_program(Request& request, const std::vector<std::string>& arguments);
// Splits at blanks, and keeps together what is in quotes.
std::vector<std::string> split_arguments(const std::string& line);

// The number that is all of `argument`, from 1 to a billion, or else 0.
int parse_positive_integer(const std::string& argument);

// Replaces each {NAME} that has a value, and leaves other braces. A value is never searched again.
std::string expand_placeholders(const std::string& pattern, const Tags& values);

}  // namespace pintick::tools::tune
