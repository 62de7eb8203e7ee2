#pragma once

#include <cstddef>

#include "pintick/records/description.hpp"

namespace pintick::mpi {

// How iterations are timed. These are the OSU benchmarks' definitions.
enum class Timing {
  round_trip,     // Half the mean time of an iteration.
  one_way_rate,   // A window of messages per iteration, in bytes per second.
  two_way_rate,   // The same, counting both directions.
  between_syncs,  // One by one with an untimed barrier between.
};

// What a kernel says of itself.
struct KernelInfo {
  const char* name;
  Timing timing;
  std::size_t element_bytes;  // Sizes are multiples of this; 0 if the kernel has no size.
  std::size_t smallest;       // The default range of a size sweep.
  std::size_t largest;
  bool divided = false;  // The ranks share the size out, rather than each having that much.
  Operation operation = Operation::unknown;  // For the rules. That of a paired kernel is implied.
  bool nonblocking = false;  // It has start(), and its overlap with computation is measured too.
  bool int_offsets = false;  // MPI takes the offset of each rank's block as an int.

  constexpr bool paired() const { return timing != Timing::between_syncs; }
  constexpr bool windowed() const { return paired() && timing != Timing::round_trip; }
};

}  // namespace pintick::mpi
