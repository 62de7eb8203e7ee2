#pragma once

#include <atomic>
#include <cstdint>

#include "pintick/base/config.hpp"

namespace pintick::kernels {

// Two threads hand a cache line back and forth. One calls `answer`, the other `round_trip` as
// often as it likes and then `stop`. Both spin, so each needs a CPU of its own.
class PingPong {
 public:
  // Sends the line to the other thread and waits for its reply.
  void round_trip();

  // Makes `answer` return.
  void stop();

  // Replies to every round trip until `stop` is called.
  void answer();

 private:
  static constexpr std::uint64_t last = UINT64_MAX;
  static constexpr std::uint64_t lines = 32;

  // A line's address decides which cache slice it passes through, so the trips take turns on many.
  std::atomic<std::uint64_t>& select_word(std::uint64_t number) {
    return lines_[number / 32 % lines].word;
  }

  struct alignas(128) Line {
    std::atomic<std::uint64_t> word{0};
  };
  Line lines_[lines];
  alignas(128) std::uint64_t sent_ = 1;
};

}  // namespace pintick::kernels

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/node/ping_pong.ipp"
#endif
