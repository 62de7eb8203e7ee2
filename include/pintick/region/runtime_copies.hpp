#pragma once

#include <link.h>

#include <cstddef>
#include <cstdint>

#include "pintick/base/config.hpp"
#include "pintick/region/published.hpp"
#include "pintick/region/registry.hpp"

// Emits a note of `type` that holds the offset of `symbol`.
#define PINTICK_DETAIL_QUOTE(text) #text
#define PINTICK_DETAIL_NOTE(type, symbol) \
  __asm__(".pushsection .note.pintick, \"a\", %note\n"                       \
          ".balign 4\n"                                                      \
          ".long 8, 4, " PINTICK_DETAIL_QUOTE(type) "\n"                     \
          ".asciz \"pintick\"\n"                                             \
          ".long " #symbol " - .\n"                         \
          ".popsection")
// The type of the profiler's note. That of a runtime's note is the layout alone.
#define PINTICK_DETAIL_PROFILER_NOTE (0x100 + PINTICK_DETAIL_REGISTRY_LAYOUT)

namespace pintick::region_detail {

using RegistryPointer = Published<Registry*>;

// The copies of the runtime in this process, and the profiler, found by their ELF notes.
class RuntimeCopies {
 public:
  RegistryPointer* first = nullptr;
  Registry* started = nullptr;
  void (*attach_profiler)(Registry&) noexcept = nullptr;

  static RuntimeCopies find() noexcept;

 private:
  static int read_library(dl_phdr_info* library, std::size_t, void* copies);

  void read_notes(char* notes, std::size_t size, std::size_t alignment);

  void add(char* target, std::uint32_t type);
};

}  // namespace pintick::region_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/region/runtime_copies.ipp"
#endif
