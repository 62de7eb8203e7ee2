#pragma once

#include <cstring>

#include "pintick/region/runtime_copies.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::region_detail {

PINTICK_INLINE RuntimeCopies RuntimeCopies::find() noexcept {
  RuntimeCopies copies;
  ::dl_iterate_phdr(read_library, &copies);
  return copies;
}

PINTICK_INLINE int RuntimeCopies::read_library(dl_phdr_info* library, std::size_t, void* copies) {
  for (int i = 0; i < library->dlpi_phnum; ++i) {
    const auto& segment = library->dlpi_phdr[i];
    if (segment.p_type != PT_NOTE) continue;
    static_cast<RuntimeCopies*>(copies)->read_notes(
        reinterpret_cast<char*>(library->dlpi_addr + segment.p_vaddr), segment.p_memsz,
        segment.p_align == 8 ? 8 : 4);
  }
  return 0;
}

PINTICK_INLINE void RuntimeCopies::read_notes(char* notes, std::size_t size,
                                              std::size_t alignment) {
  const auto padded = [&](std::size_t bytes) { return (bytes + alignment - 1) & ~(alignment - 1); };
  for (std::size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
    ElfW(Nhdr) note;
    std::memcpy(&note, notes + at, sizeof note);
    const std::size_t content = padded(at + sizeof note + note.n_namesz);
    const std::size_t end = padded(content + note.n_descsz);
    if (end <= size && note.n_namesz == 8 &&
        std::memcmp(notes + at + sizeof note, "pintick", 8) == 0) {
      std::int32_t distance = 0;
      std::memcpy(&distance, notes + content, sizeof distance);
      add(notes + content + distance, note.n_type);
    }
    at = end;
  }
}

PINTICK_INLINE void RuntimeCopies::add(char* target, std::uint32_t type) {
  if (type == PINTICK_DETAIL_PROFILER_NOTE)
    attach_profiler = reinterpret_cast<decltype(attach_profiler)>(target);
  if (type != PINTICK_DETAIL_REGISTRY_LAYOUT) return;
  auto& pointer = *reinterpret_cast<RegistryPointer*>(target);
  if (first == nullptr) first = &pointer;
  if (started == nullptr) started = pointer.get();
}

}  // namespace pintick::region_detail
PINTICK_DETAIL_END_UNTIMED
