#include "agent/timers_module.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <span>

#include "agent/loader.hpp"

namespace pintick::profiler {
namespace {

[[gnu::format(printf, 2, 3)]] void format_to(std::span<char> buffer, const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(buffer.data(), buffer.size(), format, arguments);
  va_end(arguments);
}

// The entry point of the module `name`. Null, with `cause` filled in, unless the module is of this
// release and can be bound to `mpi`.
const void* load_module(const char* name, const MpiLibrary& mpi, std::span<char> cause) {
  const char* abi = mpi.detect_abi();
  char path[max_path_bytes];
  format_to(path, "%s%s/libpintick_%s.so", get_module_directory(), abi, name);
  if (::access(path, F_OK) != 0) {
    format_to(cause, "The program's MPI has the ABI %s, and %s is not installed.", abi, path);
    return nullptr;
  }
  void* module = ::dlopen(path, RTLD_NOW);
  if (module == nullptr) {
    format_to(cause, "The %s for the ABI %s cannot be loaded: %s.", name, abi, ::dlerror());
    return nullptr;
  }
  const auto* version = static_cast<const char*>(::dlsym(module, "pintick_module_version"));
  const void* entry_point = ::dlsym(module, "pintick_module");
  if (version == nullptr || std::strcmp(version, PINTICK_RELEASE) != 0 || entry_point == nullptr) {
    format_to(cause, "%s is of pintick version %s, but the profiler is of version %s.", path,
              version != nullptr ? version : "unknown", PINTICK_RELEASE);
  } else if (const char* missing_symbol = mpi.bind_references(entry_point)) {
    format_to(cause, "%s needs %s, which %s does not define.", path, missing_symbol,
              mpi.get_path());
  } else {
    return entry_point;
  }
  ::dlclose(module);
  return nullptr;
}

}  // namespace

const Timers* load_timers(const MpiLibrary& mpi, MpiRefusal& refusal) {
  const void* module = nullptr;
  if (const char* abi = mpi.detect_abi()) {
    format_to(
        refusal.remedy,
        "Build pintick %s with -DPINTICK_MPI_COMPILERS set to the program's mpicc, and install "
        "its component mpi_%s: see \"Add an MPI\" in docs/install.md.",
        PINTICK_RELEASE, abi);
    module = load_module("timers", mpi, refusal.cause);
  } else {
    format_to(refusal.cause, "The program's MPI, %s, has neither Open MPI's ABI nor MPICH's.",
              mpi.get_path());
    format_to(refusal.remedy,
              "Link the program to Open MPI, MPICH or a derivative of either, with mpicc and not "
              "mpicc_abi.");
  }
  ::dlerror();  // The program must not find an error of ours.
  return static_cast<const Timers*>(module);
}

const Queries* load_queries(const MpiLibrary& mpi) {
  char cause[sizeof(MpiRefusal::cause)];
  const void* module = load_module("queries", mpi, cause);
  ::dlerror();
  if (module == nullptr) log_message("%s", cause);
  return static_cast<const Queries*>(module);
}

}  // namespace pintick::profiler
