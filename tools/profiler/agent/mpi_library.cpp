#include "agent/mpi_library.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <string_view>

namespace pintick::profiler {
namespace {

const link_map* find_link_map(const void* address) {
  Dl_info info{};
  void* map = nullptr;
  return ::dladdr1(address, &info, &map, RTLD_DL_LINKMAP) != 0 ? static_cast<link_map*>(map)
                                                               : nullptr;
}

// A handle of the loaded library that holds `address`, which keeps it loaded.
void* open_library(const void* address) {
  const link_map* map = find_link_map(address);
  return map != nullptr ? ::dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
}

}  // namespace

bool MpiLibrary::open(const Binding& init) {
  // Only a real MPI has this function. It is in the library of `init`, in a dependency of that
  // tool, or else in the global scope.
  constexpr const char* query_name = "PMPI_Initialized";
  void* init_library = open_library(init.get_target<void>());
  void* query = init_library != nullptr ? ::dlsym(init_library, query_name) : nullptr;
  if (query == nullptr) query = ::dlsym(RTLD_NEXT, query_name);
  int is_initialised = 0;
  if (query != nullptr) reinterpret_cast<int (*)(int*)>(query)(&is_initialised);
  handle_ = is_initialised != 0 ? open_library(query) : nullptr;
  if (handle_ == nullptr) {
    if (init_library != nullptr) ::dlclose(init_library);
    ::dlerror();  // The program must not find an error of ours.
    return false;
  }
  path_ = find_link_map(query)->l_name;
  base_ = find_link_map(query)->l_addr;
  tool_base_ = init.object_base;
  return true;
}

const char* MpiLibrary::detect_abi() const {
  // A library with MPI 5's standard ABI gives its implementation's version string, but has other
  // constants. Drafts of that ABI lack the query, and only their file name identifies them.
  int abi_major = -1;
  int abi_minor = -1;
  if (void* function = ::dlsym(handle_, "PMPI_Abi_get_version")) {
    reinterpret_cast<int (*)(int*, int*)>(function)(&abi_major, &abi_minor);
  }
  if (abi_major > 0 || std::string_view(path_).contains("libmpi_abi")) return nullptr;

  static char version[1 << 16];  // Above every MPI_MAX_LIBRARY_VERSION_STRING.
  int length = 0;
  if (void* function = ::dlsym(handle_, "PMPI_Get_library_version")) {
    reinterpret_cast<int (*)(char*, int*)>(function)(version, &length);
  }
  // An adapter between ABIs may quote the version of the MPI behind it on later lines.
  const std::string_view first_line(version, std::strcspn(version, "\n"));
  const auto is_named = [&](const char* name) { return first_line.contains(name); };
  if (std::ranges::any_of(std::array{"Open MPI", "Spectrum MPI"}, is_named)) return "openmpi";
  if (std::ranges::any_of(std::array{"MPICH", "MVAPICH", "Intel(R) MPI"}, is_named)) return "mpich";
  return nullptr;
}

const char* MpiLibrary::bind_references(const void* address) const {
  // dlsym must not run inside dl_iterate_phdr: dlopen takes their two locks in the other order.
  const Word base = find_link_map(address)->l_addr;
  dl_phdr_info found{};
  for_each_object([&](const dl_phdr_info& info) {
    if (info.dlpi_addr == base) found = info;
  });
  LoadedObject object(found);
  const char* missing_symbol = nullptr;
  object.for_each_slot([&](Word& slot, const char* symbol_name) {
    const std::string_view name = symbol_name;
    const bool is_public_call = name.starts_with("MPI_");
    // A handle that the global scope has bound may be the executable's copy, which MPI uses too.
    const bool is_unbound_handle =
        slot == 0 && (name.starts_with("ompi_") || name.starts_with("OMPI_"));
    if (!is_public_call && !name.starts_with("PMPI_") && !is_unbound_handle) return;
    char lookup_name[128];
    std::snprintf(lookup_name, sizeof lookup_name, "%s%s", is_public_call ? "P" : "", symbol_name);
    const auto definition = reinterpret_cast<Word>(::dlsym(handle_, lookup_name));
    const Binding* wrapped = find_binding_by_thunk(definition);
    if (definition == 0 || !object.store(slot, wrapped != nullptr ? wrapped->target : definition))
      missing_symbol = symbol_name;
  });
  return missing_symbol;
}

}  // namespace pintick::profiler
