#pragma once

#include <cstddef>
#include <cstring>

#include "pintick/base/config.hpp"
#include "pintick/kernels/node/buffer.hpp"
#include "pintick/records/finding.hpp"

namespace pintick::kernels {

// A plain memcpy between two buffers, which is what a message costs within a host.
class Copy {
 public:
  // Touches the buffers, so construct it on the thread that will copy. Throws Error if they cannot
  // be allocated.
  explicit Copy(std::size_t bytes);

  // Copies once. This is the body to time.
  void operator()() { std::memcpy(to(), from(), to_.bytes()); }

  // `validation-failed` unless the destination holds the source.
  Findings check() const;

 private:
  unsigned char* from() const { return from_.as<unsigned char>(); }
  unsigned char* to() const { return to_.as<unsigned char>(); }

  node_detail::Buffer from_;
  node_detail::Buffer to_;
};

}  // namespace pintick::kernels

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/node/copy.ipp"
#endif
