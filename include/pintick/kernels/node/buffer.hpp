#pragma once

#include <cstddef>
#include <utility>

#include "pintick/base/config.hpp"

namespace pintick::node_detail {

// Page-aligned memory that is not yet touched, so each page is allocated on the NUMA node of the
// thread that first writes it. Large buffers ask for huge pages, which reduce TLB misses and spread
// evenly over a physically indexed cache.
class Buffer {
 public:
  Buffer() = default;

  explicit Buffer(std::size_t bytes);

  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  Buffer& operator=(Buffer&& other) noexcept;
  ~Buffer();

  template <class T>
  T* as() const {
    return static_cast<T*>(data_);
  }
  std::size_t bytes() const { return bytes_; }

 private:
  static constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;
  static constexpr std::size_t min_huge_bytes = std::size_t{128} << 10;

  void* mapping_ = nullptr;
  std::size_t mapped_bytes_ = 0;
  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace pintick::node_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/node/buffer.ipp"
#endif
