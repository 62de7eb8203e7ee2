#include "mpi_loader.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <fstream>
#include <optional>
#include <string_view>
#include <system_error>
#include <vector>

#include "mpi_choice.hpp"
#include "pintick/base/version.hpp"
#include "support/format.hpp"

namespace pintick::cli {
namespace {

namespace fs = std::filesystem;

struct Module {
  fs::path path;
  fs::path library_directory;  // Of the MPI that it was built with.
};

// The build tree and an install have the same layout. The manifest is read first, so that no code
// of another version runs.
std::expected<Module, std::string> find_module(const MpiAbi& abi) {
  std::error_code error;
  const fs::path program = fs::read_symlink("/proc/self/exe", error);
  if (error)
    return std::unexpected("cannot find the MPI modules without /proc/self/exe; mount /proc");
  const fs::path directory =
      (program.parent_path() / "../lib/pintick" / abi.name).lexically_normal();
  const fs::path path = directory / "libpintick_commands.so";

  std::ifstream manifest(directory / "commands.manifest");
  std::string module_version;
  std::string library_directory;
  if (!std::getline(manifest, module_version) || !std::getline(manifest, library_directory) ||
      !fs::exists(path, error)) {
    return std::unexpected(tools::format(
        "the module for the MPI ABI {0} is missing from {1}; an administrator can add it by "
        "building pintick {2} with that MPI and installing the component mpi_{0}",
        abi.name, directory.native(), version));
  }
  if (module_version != version) {
    return std::unexpected(tools::format(
        "{} belongs to pintick {}, but this is {}; an administrator can replace it by installing "
        "the component mpi_{} of this version",
        path.native(), module_version, version, abi.name));
  }
  return Module{path, library_directory};
}

// The module names no MPI library itself, because the soname differs within an ABI.
std::expected<void, std::string> load_library(const MpiAbi& abi, const Module& module,
                                              const std::optional<fs::path>& chosen_library) {
  std::vector<fs::path> candidates;
  if (chosen_library) {
    candidates = {*chosen_library};
  } else {
    for (const std::string_view soname : abi.sonames) {
      std::error_code error;
      if (fs::exists(module.library_directory / soname, error))
        candidates.push_back(module.library_directory / soname);
    }
    candidates.insert(candidates.end(), abi.sonames.begin(), abi.sonames.end());
  }
  std::string cause;
  for (const fs::path& candidate : candidates) {
    // Open MPI's plug-ins need its symbols in the global scope, as the module does.
    void* handle = ::dlopen(candidate.c_str(), RTLD_LAZY | RTLD_GLOBAL);
    if (!handle) {
      if (cause.empty()) cause = ::dlerror();
      continue;
    }
    // Open MPI 1.10 has MPICH's soname.
    if ((::dlsym(handle, "ompi_mpi_comm_world") != nullptr) == (abi.name == "openmpi")) return {};
    cause = candidate.native() + " has another ABI";
    ::dlclose(handle);  // Or the next ABI's module would bind to it.
    break;
  }
  return std::unexpected(tools::format(
      "cannot load an MPI library with the ABI {}: {}; put the directory of the launcher's MPI "
      "library first on LD_LIBRARY_PATH",
      abi.name, cause));
}

std::expected<ModuleMain, std::string> open_module(const Module& module) {
  // With RTLD_NOW, a symbol that the MPI library lacks is an error here and not a crash later.
  void* handle = ::dlopen(module.path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = handle ? ::dlsym(handle, "pintick_module_main") : nullptr;
  if (entry) return reinterpret_cast<ModuleMain>(entry);
  return std::unexpected(
      tools::format("cannot load the MPI module: {}; load an MPI that implements MPI 3, or have "
                    "the module installed again",
                    std::string_view(::dlerror())));
}

}  // namespace

std::expected<ModuleMain, std::string> load_mpi_module() {
  const auto choice = choose_mpi();
  if (!choice) return std::unexpected(choice.error());
  std::string module_error;
  std::string library_error;
  for (const MpiAbi& abi : choice->abis) {
    const auto module = find_module(abi);
    if (!module) {
      if (module_error.empty()) module_error = module.error();
      continue;
    }
    const auto loaded = load_library(abi, *module, choice->library);
    if (loaded) return open_module(*module);
    if (library_error.empty()) library_error = loaded.error();
  }
  return std::unexpected(library_error.empty() ? module_error : library_error);
}

}  // namespace pintick::cli
