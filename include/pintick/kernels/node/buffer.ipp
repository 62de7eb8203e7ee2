#pragma once

#include <sys/mman.h>
#include <cstdint>
#include <string>

#include "pintick/base/error.hpp"
#include "pintick/kernels/node/buffer.hpp"

namespace pintick::node_detail {

PINTICK_INLINE Buffer::Buffer(std::size_t bytes) : bytes_{bytes} {
  const std::size_t alignment = bytes >= min_huge_bytes ? huge_page_bytes : 1;
  mapped_bytes_ = bytes + 2 * alignment;
  if (bytes <= SIZE_MAX / 2) {
    mapping_ =
        mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  }
  if (mapping_ == nullptr || mapping_ == MAP_FAILED) {
    throw Error{"cannot allocate " + std::to_string(bytes) + " bytes; use a smaller size"};
  }
  // Only advice: without huge pages everything still works.
  if (alignment == huge_page_bytes) madvise(mapping_, mapped_bytes_, MADV_HUGEPAGE);
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(mapping_) % alignment;
  data_ = static_cast<char*>(mapping_) + skipped;
}

PINTICK_INLINE Buffer::~Buffer() {
  if (mapping_ != nullptr) munmap(mapping_, mapped_bytes_);
}

PINTICK_INLINE Buffer& Buffer::operator=(Buffer&& other) noexcept {
  std::swap(mapping_, other.mapping_);
  std::swap(mapped_bytes_, other.mapped_bytes_);
  std::swap(data_, other.data_);
  std::swap(bytes_, other.bytes_);
  return *this;
}

}  // namespace pintick::node_detail
