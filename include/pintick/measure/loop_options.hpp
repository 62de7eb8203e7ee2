#pragma once

#include <cstdint>
#include <optional>

#include "pintick/measure/sync.hpp"

namespace pintick {

// The fourth argument of a Loop. The same on every rank.
struct LoopOptions {
  std::optional<std::uint64_t> batch{};  // Calls per sample. Default: from the clock's resolution.
  std::optional<std::uint64_t> warm_up{};  // Samples to discard. Default: 1 ms, and at least two.
  bool evidence = true;                    // Whether to read the kernel's records.
  // Asked between rounds and while warming up. True on any rank ends the measurement, after at
  // least one sample.
  bool (*interrupted)() = nullptr;
  Reduction reduction = Reduction::slowest_rank;
};

}  // namespace pintick
