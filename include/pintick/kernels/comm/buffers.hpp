#pragma once

#include <cstddef>
#include <memory>

#include "pintick/base/config.hpp"

namespace pintick::mpi {

// The bytes that one rank sends from and receives into in one call of a kernel.
struct Footprint {
  std::size_t send = 0;
  std::size_t receive = 0;
};

// Page-aligned memory that is touched before anything is timed.
class MessagePool {
 public:
  // With rotating_bytes of 0 every message uses the same address and stays in the cache. Otherwise
  // messages walk through that much memory, and through at least two of the largest.
  MessagePool(std::size_t largest, std::size_t rotating_bytes);

  static std::size_t capacity_for(std::size_t largest, std::size_t rotating_bytes);

  // Where the next `count` values will be, without using them up.
  template <class T = char>
  T* peek(std::size_t count) {
    if (cursor_ + count * sizeof(T) > capacity_) cursor_ = 0;
    return reinterpret_cast<T*>(memory_.get() + cursor_);
  }

  template <class T = char>
  T* next(std::size_t count) {
    T* const values = peek<T>(count);
    if (rotating_) cursor_ += padded(count * sizeof(T));
    return values;
  }

 private:
  static constexpr std::align_val_t page{4096};
  struct Release {
    void operator()(char* memory) const { ::operator delete(memory, page); }
  };

  // Processors fetch cache lines in pairs.
  static std::size_t padded(std::size_t bytes) { return (bytes + 127) / 128 * 128; }

  std::size_t capacity_;
  std::size_t cursor_ = 0;
  bool rotating_;
  std::unique_ptr<char, Release> memory_;
};

// The memory that a kernel sends from and receives into. Throws std::bad_alloc if there is too
// little.
struct Buffers {
  explicit Buffers(Footprint largest, std::size_t rotating_bytes = 0)
      : send(largest.send, rotating_bytes), receive(largest.receive, rotating_bytes) {}

  MessagePool send;
  MessagePool receive;
};

}  // namespace pintick::mpi

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/comm/buffers.ipp"
#endif
