#pragma once

#include <string>

#include "command.hpp"

namespace pintick::cli {

// Exactly one of command, help and error is set.
struct Parsed {
  Command* command = nullptr;
  std::string help;
  std::string error;
  // Known even after an error, so that all ranks can start MPI and report it once.
  Mpi mpi = Mpi::not_started;
  bool no_mpi = false;
};

Parsed parse(int argc, char** argv);

}  // namespace pintick::cli
