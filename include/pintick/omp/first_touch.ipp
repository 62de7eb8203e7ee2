#pragma once

#include <cstdint>

#include "pintick/omp/first_touch.hpp"
#include "pintick/os/affinity/memory.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::omp {

PINTICK_INLINE void first_touch(void* data, std::size_t bytes) {
  if (bytes == 0) return;
  const std::size_t page = os_detail::page_bytes();
  const std::size_t page_offset = reinterpret_cast<std::uintptr_t>(data) % page;
  const std::size_t pages = (page_offset + bytes + page - 1) / page;
#pragma omp parallel for schedule(static)
  for (std::size_t i = 0; i < pages; ++i) {
    volatile char* byte = static_cast<char*>(data) + (i == 0 ? 0 : i * page - page_offset);
    const char value = *byte;
    *byte = value;
  }
}

}  // namespace pintick::omp
PINTICK_DETAIL_END_UNTIMED
