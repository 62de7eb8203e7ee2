#pragma once

#include <string>
#include <vector>

#include "pintick/base/named.hpp"

// Translates the paths in a command and its environment for a trial, which runs in a copy of the
// working directory.
namespace pintick::tools::tune {

// The path relative to the working directory. Empty if it lies outside.
std::string make_working_relative_path(const std::string& path);
// Whether a path, used from any directory, stays below that directory.
bool is_contained_path(const std::string& path);
// The file that an argument of a command names, alone or after an option. Empty if there is none.
std::string find_file_in_argument(const std::string& argument);
// The argument as a trial in `directory` must see it: a path into the working directory leads to
// the copy.
std::string translate_argument(const std::string& directory, const std::string& argument);
// The same for the environment: the variables that must change, such as SLURM_SUBMIT_DIR.
Tags translate_environment(const std::string& directory);

}  // namespace pintick::tools::tune
