#pragma once

#include <string>

namespace pintick::cli {

// Whether `program`, found as execvp finds it, is an executable that links an OpenMP runtime and
// imports no function that starts a process. False for a script, and whenever it cannot be told.
bool is_single_team_program(const std::string& program);

}  // namespace pintick::cli
