#include "mpi_choice.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ranges>
#include <system_error>

#include "pintick/os/launch/launcher.hpp"
#include "support/format.hpp"

namespace pintick::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 2> openmpi_sonames{"libmpi.so.40", "libmpi_ibm.so.3"};
constexpr std::array<std::string_view, 3> mpich_sonames{"libmpi.so.12", "libmpich.so.12",
                                                        "libmpi_cray.so.12"};
constexpr std::array<std::string_view, 5> cray_prefixes{
    "libmpi_gnu", "libmpi_intel", "libmpi_nvidia", "libmpi_amd", "libmpi_aocc"};
constexpr MpiAbi openmpi{"openmpi", openmpi_sonames};
constexpr MpiAbi mpich{"mpich", mpich_sonames};

std::vector<fs::path> read_search_path(const char* variable) {
  const char* value = std::getenv(variable);
  std::vector<fs::path> directories;
  for (const auto entry : std::views::split(std::string_view(value ? value : ""), ':')) {
    if (!entry.empty()) directories.emplace_back(std::string_view(entry));
  }
  return directories;
}

// With links resolved. Empty if PATH has none.
fs::path find_mpiexec() {
  for (const fs::path& directory : read_search_path("PATH")) {
    std::error_code error;
    fs::path program = fs::canonical(directory / "mpiexec", error);
    if (!error) return program;
  }
  return {};
}

std::vector<fs::path> list_library_directories(const fs::path& mpiexec) {
  std::vector<fs::path> directories = read_search_path("LD_LIBRARY_PATH");
  // An MPI whose programs find it by their RUNPATH, as in Spack and conda, is only on PATH.
  if (mpiexec.empty()) return directories;
  for (const char* name : {"lib", "lib64"})
    directories.push_back(mpiexec.parent_path().parent_path() / name);
  return directories;
}

std::optional<fs::path> find_library(const fs::path& directory, const MpiAbi& abi) {
  for (const std::string_view soname : abi.sonames) {
    std::error_code error;
    if (fs::exists(directory / soname, error)) return directory / soname;
  }
  if (abi.name != mpich.name) return std::nullopt;
  // Cray MPICH has a library for each compiler, such as libmpi_gnu_123.so.12.
  std::error_code error;
  for (fs::directory_iterator entry(directory, error), end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    const auto has_prefix = [&](std::string_view prefix) { return name.starts_with(prefix); };
    if (name.ends_with(".so.12") && std::ranges::any_of(cray_prefixes, has_prefix))
      return entry->path();
  }
  return std::nullopt;
}

// An MPI library of any ABI, known or not.
std::optional<fs::path> find_any_library(const fs::path& directory) {
  std::error_code error;
  for (fs::directory_iterator entry(directory, error), end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with("libmpi.so.") || name.starts_with("libmpi_abi.so")) return entry->path();
  }
  return std::nullopt;
}

// Slurm, Flux and other PMI servers start either ABI.
std::optional<MpiAbi> get_launcher_abi() {
  const std::string launcher = launch().launcher;
  if (launcher == "open-mpi") return openmpi;
  for (const char* name : {"mpich", "intel-mpi", "mvapich"}) {
    if (launcher == name) return mpich;
  }
  return std::nullopt;
}

}  // namespace

std::expected<MpiChoice, std::string> choose_mpi() {
  const fs::path mpiexec = find_mpiexec();
  std::vector abis{openmpi, mpich};
  const char* variable = std::getenv("PINTICK_MPI");
  const std::string_view requested_name = variable ? variable : "";
  if (!requested_name.empty()) {
    std::erase_if(abis, [&](const MpiAbi& abi) { return abi.name != requested_name; });
    if (abis.empty()) {
      return std::unexpected(
          tools::format("PINTICK_MPI must be openmpi or mpich, got '{}'", requested_name));
    }
  } else if (const auto launcher_abi = get_launcher_abi()) {
    abis = {*launcher_abi};
  } else if (mpiexec.filename().native().contains("hydra")) {
    std::ranges::reverse(abis);
  }

  for (const fs::path& directory : list_library_directories(mpiexec)) {
    for (const MpiAbi& abi : abis) {
      if (const auto library = find_library(directory, abi)) return MpiChoice{{abi}, library};
    }
    if (!requested_name.empty() || find_library(directory, openmpi) ||
        find_library(directory, mpich))
      continue;
    if (const auto library = find_any_library(directory)) {
      return std::unexpected(tools::format(
          "{} has an MPI ABI that pintick does not support; load an MPI with the ABI of Open MPI "
          "(libmpi.so.40) or MPICH (libmpi.so.12), or set PINTICK_MPI to openmpi or mpich to skip "
          "this library",
          library->native()));
    }
  }
  return MpiChoice{abis, std::nullopt};
}

}  // namespace pintick::cli
