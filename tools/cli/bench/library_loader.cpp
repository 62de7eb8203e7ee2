#include "bench/library_loader.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "support/subprocess.hpp"

namespace pintick::cli {
namespace {

// Whether its name already stands for another file in this process.
bool is_shadowed(const tools::SharedLibrary& dependency) {
  void* handle = dlopen(dependency.name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (!handle) return false;
  link_map* loaded = nullptr;
  std::error_code error;
  const bool is_same_file = dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) == 0 &&
                            std::filesystem::equivalent(loaded->l_name, dependency.path, error);
  dlclose(handle);
  return !is_same_file;
}

// The dynamic linker resolves a name to any loaded library of that name.
bool needs_own_namespace(const std::string& name) {
  const auto dependencies = tools::list_shared_libraries_with_preload(name);
  return dependencies.empty() || std::ranges::any_of(dependencies, is_shadowed);
}

}  // namespace

void* load_library(const std::string& name) {
  static bool is_first_library = true;
  // Namespaces are few, and each has its own C library and OpenMP runtime, so they are the
  // exception.
  if (!std::exchange(is_first_library, false) && needs_own_namespace(name))
    return dlmopen(LM_ID_NEWLM, name.c_str(), RTLD_NOW);
  // Local, so that several libraries can each have their own dgemm_.
  return dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
}

}  // namespace pintick::cli
