#pragma once

#include <expected>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pintick::cli {

struct MpiAbi {
  std::string_view name;  // Of its directory, its install component and its value of PINTICK_MPI.
  std::span<const std::string_view> sonames;
};

struct MpiChoice {
  std::vector<MpiAbi> abis;  // By preference. There are several if nothing points to one.
  std::optional<std::filesystem::path> library;  // Unset if the search path has none.
};

// Chooses by PINTICK_MPI, else by the launcher, else by the first MPI on LD_LIBRARY_PATH or in the
// prefix of an mpiexec on PATH. It loads nothing. The error is for an unknown ABI.
std::expected<MpiChoice, std::string> choose_mpi();

}  // namespace pintick::cli
