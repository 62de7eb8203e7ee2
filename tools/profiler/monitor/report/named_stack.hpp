#pragma once

#include <map>
#include <string>
#include <vector>

#include "monitor/code/stack_store.hpp"

namespace pintick::profiler {

// `taking` may be uncontended.
enum class LockUse { none, taking, waiting };

// A stack as the report shows it: from `main` or the thread's function, with inlined calls, and
// without the frames of the profiler and the OpenMP runtime. It ends at an MPI call or a lock, or
// before a timed I/O call.
struct NamedStack {
  std::vector<SourceFrame> frames;  // The outermost first. Never empty.
  bool ends_in_mpi = false;
  bool ends_in_openmp = false;  // The thread was in the runtime itself, and so idle.
  bool has_openmp = false;      // It is inside a parallel region.
  LockUse lock_use = LockUse::none;
  CodeAddress instruction{};                    // The innermost. Its file is null if there is none.
  const CodeFile* innermost_library = nullptr;  // Apart from runtime libraries.
};

// `call_names` has the MPI calls by the instructions that make them.
NamedStack name_stack(StackId id, const std::map<CodeAddress, std::string>& call_names);

// A frame that is no code of the process: "(kernel)", for example. It is in a library of its own
// name, unless `library` is given.
const Function* get_pseudo_function(const std::string& name, const char* library = nullptr);

}  // namespace pintick::profiler
