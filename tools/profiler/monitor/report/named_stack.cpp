#include "monitor/report/named_stack.hpp"

#include <algorithm>
#include <cctype>
#include <ranges>
#include <span>

#include "monitor/code/code_kinds.hpp"
#include "monitor/code/function_names.hpp"
#include "pintick/base/parse.hpp"
#include "pintick/base/text.hpp"

namespace pintick::profiler {
namespace {

using Frames = std::span<const CodeAddress>;  // The outermost first.

bool is_mpi_code(const CodeAddress& code) { return code.file->kind == CodeKind::mpi; }

// Removes the frames in which the C library starts a program or a thread. Returns whether the next
// is `main`, which a stripped file does not say.
bool skip_start_frames(Frames& frames) {
  bool precedes_main = false;
  for (bool is_first = true; frames.size() > 1; is_first = false) {
    const std::string& name = frames[0].get_function()->name;
    const bool is_main_starter = name.starts_with("__libc_start_");
    const bool is_thread_starter =
        base_detail::has_token("clone clone3 __clone __clone3 start_thread thread_start", name);
    const bool is_nameless_starter = frames[0].file->is_runtime && !frames[0].file->is_loader &&
                                     !frames[0].get_function()->has_symbol;
    // A stripped file's entry point has no name either.
    const bool is_entry_point =
        is_first && frames[1].get_function()->name.starts_with("__libc_start_");
    if (!is_main_starter && !is_thread_starter && !is_nameless_starter && !is_entry_point) break;
    precedes_main = precedes_main || is_main_starter;
    frames = frames.subspan(1);
  }
  return precedes_main;
}

// MPI's own library rather than that of its Fortran binding, if `frames` reach it.
CodeFile* find_mpi_library(Frames frames) {
  CodeFile* library = nullptr;
  for (const CodeAddress& code : frames | std::views::filter(is_mpi_code)) {
    if (library == nullptr || library->name.contains("fort") ||
        library->name.starts_with("libmpi_"))
      library = code.file;
  }
  return library;
}

// With the name that the call has in C, whichever binding was used.
const Function* find_mpi_function(Frames frames) {
  for (const CodeAddress& code : frames | std::views::filter(is_mpi_code)) {
    std::string name = text::lower(code.get_function()->name);
    name.resize(std::min(name.find("_f08"), name.size()));
    const std::size_t start = name.starts_with("pmpi_")  ? 5
                              : name.starts_with("mpi_") ? 4
                                                         : name.size();
    if (start < name.size())
      return find_mpi_library(frames)->intern_function(
          "MPI_" + std::string(1, static_cast<char>(std::toupper(name[start]))) +
          name.substr(start + 1));
  }
  return frames.front().get_function();
}

void append_frame(NamedStack& stack, const SourceFrame& frame) {
  // A parallel region's body has its function's name, and so has a recursive call.
  if (!stack.frames.empty() && stack.frames.back().function == frame.function)
    stack.frames.pop_back();
  stack.frames.push_back(frame);
}

// `frames` start with a call into a runtime library. A tail call there may have replaced the lock
// function that `caller` called. Null for any other function.
const Function* find_called_lock(const CodeAddress* caller, Frames frames) {
  const char* import = caller != nullptr && !caller->file->is_runtime
                           ? caller->file->find_called_import(caller->address + 1)
                           : nullptr;
  if (import != nullptr && is_lock_name(import))
    return frames.front().file->intern_function(demangle_symbol(import));
  const Function* called = frames.front().get_function();
  return is_lock_name(called->name) || is_lock_wait_name(called->name) ? called : nullptr;
}

void end_in_lock(NamedStack& stack, const Function* lock, Frames frames) {
  const Function* entry = frames.front().get_function();
  // OpenMP's runtime passes only a contended lock on by a tail call, but glibc passes on every one.
  const bool is_passed_on = !is_lock_name(entry->name) && entry->file->kind == CodeKind::openmp;
  append_frame(stack, {lock});
  stack.lock_use = frames.size() > 1 || is_passed_on || is_lock_wait_name(lock->name)
                       ? LockUse::waiting
                       : LockUse::taking;
}

}  // namespace

const Function* get_pseudo_function(const std::string& name, const char* library) {
  static std::map<std::string, CodeFile> files;
  const std::string path = library != nullptr ? library : name;
  return files.try_emplace(path, path, -1).first->second.intern_function(name);
}

NamedStack name_stack(StackId id, const std::map<CodeAddress, std::string>& call_names) {
  UnwoundStack unwound = load_stack(id);
  std::ranges::reverse(unwound.frames);
  Frames frames = unwound.frames;
  NamedStack stack;
  for (const CodeAddress& code : frames) {
    stack.instruction = code;
    if (!code.file->is_runtime) stack.innermost_library = code.file;
  }
  const auto is_runtime_code = [](const CodeAddress& code) { return code.file->is_runtime; };
  if (!unwound.is_complete) append_frame(stack, {get_pseudo_function("(incomplete stack)")});
  bool is_main = unwound.is_complete && skip_start_frames(frames);
  for (; !frames.empty(); frames = frames.subspan(1), is_main = false) {
    const CodeAddress& code = frames.front();
    if (is_mpi_code(code)) {
      append_frame(stack, {find_mpi_function(frames)});
      stack.ends_in_mpi = true;
      break;
    }
    // The OpenMP runtime may spin or sleep inside the C library, and takes locks of its own too.
    const bool is_in_runtimes = std::ranges::all_of(frames, [](const CodeAddress& inner) {
      return inner.file->kind == CodeKind::openmp || inner.file->is_runtime;
    });
    stack.has_openmp = stack.has_openmp || code.file->kind == CodeKind::openmp;
    const CodeAddress* caller = &code != unwound.frames.data() ? &code - 1 : nullptr;
    if (const Function* lock = is_in_runtimes && !code.file->is_profiler
                                   ? find_called_lock(caller, frames)
                                   : nullptr) {
      end_in_lock(stack, lock, frames);
      return stack;
    }
    if (code.file->kind == CodeKind::openmp) {
      stack.ends_in_openmp = is_in_runtimes;
      if (is_in_runtimes) append_frame(stack, {code.get_function()});
      if (is_in_runtimes) return stack;
    } else if (code.file->is_profiler) {
      // Otherwise it is a hook, which has passed the call on.
      if (std::ranges::all_of(frames, is_runtime_code)) {
        if (!is_in_io_call(id)) append_frame(stack, {code.file->intern_function("(profiler)")});
        break;
      }
    } else if (is_main && !code.get_function()->has_symbol &&
               code.file->kind == CodeKind::program) {
      append_frame(stack, {code.file->intern_function("main")});
    } else {
      for (const SourceFrame& frame : code.file->describe(code.address)) append_frame(stack, frame);
    }
    // The call's name may be in no frame, after a tail call or inside the profiler.
    if (const auto call = call_names.find(code); call != call_names.end() && frames.size() > 1) {
      CodeFile* library = find_mpi_library(frames);
      append_frame(
          stack, {(library != nullptr ? library : frames[1].file)->intern_function(call->second)});
      stack.ends_in_mpi = true;
      break;
    }
  }
  if (stack.frames.empty()) append_frame(stack, {get_pseudo_function("(start of the process)")});
  return stack;
}

}  // namespace pintick::profiler
