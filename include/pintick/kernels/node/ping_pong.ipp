#pragma once

#include "pintick/kernels/node/ping_pong.hpp"

namespace pintick::kernels {

PINTICK_INLINE void PingPong::round_trip() {
  std::atomic<std::uint64_t>& word = select_word(sent_);
  word.store(sent_, std::memory_order_release);
  while (word.load(std::memory_order_acquire) == sent_) {
  }
  sent_ += 2;
}

PINTICK_INLINE void PingPong::stop() { select_word(sent_).store(last, std::memory_order_release); }

PINTICK_INLINE void PingPong::answer() {
  for (std::uint64_t expected = 1;; expected += 2) {
    std::atomic<std::uint64_t>& word = select_word(expected);
    std::uint64_t seen = 0;
    while ((seen = word.load(std::memory_order_acquire)) < expected) {
    }
    if (seen == last) return;
    word.store(expected + 1, std::memory_order_release);
  }
}

}  // namespace pintick::kernels
