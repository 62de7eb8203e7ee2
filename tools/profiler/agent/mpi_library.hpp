#pragma once

#include "agent/binding.hpp"

namespace pintick::profiler {

// The MPI library that the application has started. It may be outside the global scope, as under
// Python, and must stay there: promoting it would change how later plug-ins are bound.
class MpiLibrary {
 public:
  // Call it after `init` has succeeded. False if that started no real MPI, as with a serial stub.
  bool open(const Binding& init);

  // Whether `binding` is a function of this MPI, or of the PMPI tool through which it was started.
  bool contains(const Binding& binding) const {
    return binding.object_base == base_ || binding.object_base == tool_base_;
  }

  const char* get_path() const { return path_; }

  // "openmpi" or "mpich", as cmake/mpi_implementations.cmake names them. Null for any other ABI.
  const char* detect_abi() const;

  // Points the MPI references of the library that holds `address` at this MPI, past hooks and
  // tools. Returns the name of one that this MPI does not define, or null.
  const char* bind_references(const void* address) const;

 private:
  void* handle_ = nullptr;
  const char* path_ = "";
  Word base_ = 0;
  Word tool_base_ = 0;
};

}  // namespace pintick::profiler
