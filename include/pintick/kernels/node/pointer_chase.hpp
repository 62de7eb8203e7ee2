#pragma once

#include <cstddef>

#include "pintick/base/config.hpp"
#include "pintick/kernels/node/buffer.hpp"

namespace pintick::kernels {

// Memory latency: each cache line holds the address of the next, in an order that no prefetcher
// can guess, so a load cannot start before the last one ends.
class PointerChase {
 public:
  // Touches the memory, so construct it on the thread that will chase. Throws Error if it cannot be
  // allocated, is less than a line, or `line_bytes` is not a multiple of 8.
  explicit PointerChase(std::size_t bytes, std::size_t line_bytes = 64);

  // The number of cache lines, which is the length of the cycle.
  std::size_t lines() const { return lines_; }

  // Makes `loads` more dependent loads, and returns the address that it reached.
  const void* follow(std::size_t loads);

 private:
  struct Link {
    const Link* next;
  };

  node_detail::Buffer memory_;
  std::size_t lines_ = 0;
  const Link* current_ = nullptr;
};

}  // namespace pintick::kernels

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/node/pointer_chase.ipp"
#endif
