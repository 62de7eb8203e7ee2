#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "pintick/measure/sync.hpp"
#include "pintick/records/layout.hpp"

namespace pintick::mpi {

// Among the counts of ranks or pairs to sweep.
inline constexpr int all_there_are = -1;

// For sweep_sizes, sweep_ranks and sweep_pairs. The same on every rank.
struct SweepOptions {
  // In bytes. Empty: the kernel's usual sizes.
  std::vector<std::size_t> sizes{};
  // Timed and untimed iterations at each point, as OSU's -i and -x. Unset: chosen by the clock.
  std::optional<int> iterations{};
  std::optional<int> warmup{};
  int window = 64;
  // Messages walk through this much memory. With 0 they reuse one buffer, as OSU's do.
  std::size_t rotating_bytes = 0;
  // Each pass samples the points in a new order.
  int passes = 15;
  // A time limit. Samples grow to use it; windows shrink and the largest sizes go to keep it.
  std::optional<double> seconds{};
  // Adds sizes around a knee, in a sweep over sizes alone.
  bool refine = true;
  // For a paired kernel's size sweep. Unset: rank 0 and the first rank on another host, or rank 1.
  std::optional<std::pair<int, int>> pair{};
  // This host's CPUs, from this_machine(). Without them a pair on one host shares just "host".
  std::vector<Cpu> cpus{};

  // Called between samples on one rank, with the share that is done.
  std::function<void(double)> progress{};
  // Asked between samples on every rank. One true ends the sweep, which keeps what it has.
  std::function<bool()> interrupted{};
  // Unset: the mean of the ranks for a collective, as OSU gives it, and the slowest of pairs.
  std::optional<Reduction> reduction{};
  // For a non-blocking kernel: calls of MPI_Test spread over the computation, as OSU's -t.
  int test_calls = 0;
  // Saves time with windows of 8 messages from 512 KiB up, wherever such a window still lasts long
  // enough to hide its acknowledgement. It has no effect under a time limit or without warm-up.
  bool short_windows = false;
};

}  // namespace pintick::mpi
