#pragma once

#include <atomic>

#include "interface.hpp"

// The agent's side of the monitor. A process that counts nothing never attaches.
namespace pintick::profiler {

extern std::atomic<Segment*> attached_segment;

// Null if no monitor answers. With `may_start_monitor` it starts one where the launcher has passed
// LD_PRELOAD to a host that has none.
Segment* attach_segment(bool may_start_monitor);

inline Segment* get_segment() {
  Segment* segment = attached_segment.load(std::memory_order_acquire);
  return segment != nullptr ? segment : attach_segment(false);
}

// Returns once the monitor has acted, or is gone. Does nothing unless attached. Async-signal-safe.
void send_request(Request request);

// In a forked child, whose counts must not go to its parent's segment.
void forget_segment();

}  // namespace pintick::profiler
