#pragma once

#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <span>

#include "bounded_table.hpp"

namespace pintick::profiler {

// Finds the program's own call behind MPI's Fortran and C++ bindings. Unwinding takes a
// microsecond, so it is done once for each call site in a binding. It starts as zeros.
class Callers {
 public:
  void find_bindings() {
    ::dl_iterate_phdr(
        [](dl_phdr_info* library, std::size_t, void* self) {
          static_cast<Callers*>(self)->add_if_binding(*library);
          return 0;
        },
        this);
  }

  Word find_caller(const Invocation& call) {
    Word address = to_word(call.caller);
    const char* stack = call.callers_stack;
    for (int depth = 0; depth < max_depth && is_in_binding(address); ++depth) {
      const Frame frame = find_frame(address, stack);
      if (frame.size <= 0) break;
      std::memcpy(&address, stack + frame.return_offset, sizeof address);
      stack += frame.size;
    }
    return address;
  }

 private:
  static constexpr int max_depth = 4;
  static constexpr std::int32_t max_frame_bytes = 4096;

  // From the stack pointer at a call. The size is 0 until it is known, and negative if it cannot
  // be.
  struct Frame {
    std::int32_t size;
    std::int32_t return_offset;
  };
  struct Extent {
    Word from;
    Word length;
  };

  void add_if_binding(const dl_phdr_info& library) {
    bool binding = false;
    for (const char* name : {"/libmpi.", "/libmpi_", "/libmpich", "/libmpifort", "/libmpicxx"})
      binding = binding || std::strstr(library.dlpi_name, name) != nullptr;
    for (int i = 0; binding && i < library.dlpi_phnum && count_ < std::size(bindings_); ++i) {
      const auto& segment = library.dlpi_phdr[i];
      if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0)
        bindings_[count_++] = {library.dlpi_addr + segment.p_vaddr, segment.p_memsz};
    }
  }

  bool is_in_binding(Word address) const {
    return std::ranges::any_of(std::span(bindings_, count_), [&](const Extent& code) {
      return address - code.from < code.length;
    });
  }

  Frame find_frame(Word address, const char* stack) {
    std::atomic<Frame>* known = frames_.find({address});
    if (known == nullptr) return {};
    if (known->load(std::memory_order_relaxed).size == 0)
      known->store(measure_frame(address, stack), std::memory_order_relaxed);
    return known->load(std::memory_order_relaxed);
  }

  static Frame measure_frame(Word address, const char* stack) {
    struct Search {
      Word address;
      bool found;
      Word outer_address;
      Word outer_stack;
    } search{address, false, 0, 0};
    _Unwind_Backtrace(
        [](_Unwind_Context* context, void* data) {
          auto& state = *static_cast<Search*>(data);
          state.outer_address = _Unwind_GetIP(context);
          state.outer_stack = state.found ? _Unwind_GetCFA(context) : 0;
          if (state.found) return _URC_END_OF_STACK;
          state.found = state.outer_address == state.address;
          return _URC_NO_REASON;
        },
        &search);
    const Word size = search.outer_stack - to_word(stack);
    if (size > max_frame_bytes) return {-1, 0};
    for (Word offset = size; offset >= sizeof(Word);) {
      offset -= sizeof(Word);
      if (std::memcmp(stack + offset, &search.outer_address, sizeof(Word)) == 0)
        return {static_cast<std::int32_t>(size), static_cast<std::int32_t>(offset)};
    }
    return {-1, 0};
  }

  Extent bindings_[16];
  std::size_t count_;
  BoundedTable<1, std::atomic<Frame>, 1024> frames_;
};

}  // namespace pintick::profiler
