#pragma once

#include <expected>
#include <string>

namespace pintick::cli {

using ModuleMain = int (*)(int argc, char** argv);

// Loads the MPI library that this launch uses, and then the module for its ABI. The module is a
// whole program with the commands that need MPI: only the arguments and the exit status cross
// between it and this one, so each can have its own static C++ runtime and pintick library.
// The error names the cause and the remedy.
std::expected<ModuleMain, std::string> load_mpi_module();

}  // namespace pintick::cli
