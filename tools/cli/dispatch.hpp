#pragma once

#include <string_view>

#include "mpi_library.hpp"
#include "parser.hpp"

namespace pintick::cli {

// The exit status for bad input, and for any exception.
inline constexpr int error_status = 2;

void log_error(std::string_view message);

// Runs the parsed command, or reports its usage error, and returns the exit status. `library` is
// null unless needs_mpi_library() is true.
int run_command(const Parsed& parsed, const MpiLibrary* library);

}  // namespace pintick::cli
