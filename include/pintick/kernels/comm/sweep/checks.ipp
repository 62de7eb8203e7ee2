#pragma once

#include <algorithm>
#include <string>

#include "pintick/base/error.hpp"
#include "pintick/base/finite.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/kernels/comm/kernel.hpp"
#include "pintick/kernels/comm/sweep/checks.hpp"
#include "pintick/measure/sweep.hpp"
#include "pintick/mpi/communicator.hpp"
#include "pintick/os/procfs/proc.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::comm_detail {

// More would make even one iteration too long to interrupt.
inline constexpr int max_test_calls = 100000;

PINTICK_INLINE void check_options(const mpi::SweepOptions& options) {
  const auto require = [](bool holds, const char* rule) {
    if (!holds) throw Error(rule);
  };
  require(options.iterations.value_or(1) >= 1, "a sweep needs at least one iteration");
  require(options.warmup.value_or(0) >= 0, "the number of warm-up iterations cannot be negative");
  require(options.window >= 1 && options.window <= 65536, "a window holds 1 to 65536 messages");
  require(options.passes >= 1 && options.passes <= 100000, "a sweep makes 1 to 100000 passes");
  require(options.test_calls >= 0 && options.test_calls <= max_test_calls,
          "an iteration makes 0 to 100000 calls of MPI_Test");
  const double seconds = options.seconds.value_or(1);
  require(!base_detail::is_nan(seconds) && seconds > 0, "a sweep's time limit must be positive");
  require(options.sizes.size() <= 1000, "a sweep takes at most 1000 sizes");
}

inline std::vector<std::size_t> get_default_sizes(const AnyKernel& kernel, SweepOver over,
                                                  int ranks) {
  constexpr std::size_t small = 8;
  const mpi::KernelInfo& info = kernel.info;
  if (over == SweepOver::pairs) return {small, 1 << 20};
  if (over == SweepOver::ranks) return {info.smallest <= small ? small : info.largest};
  std::vector<std::size_t> sizes = doublings(info.smallest, info.largest);
  // An all-to-all's buffers grow with the ranks, and a default must not outgrow the memory.
  constexpr std::size_t default_memory_bytes = 256 << 20;
  while (sizes.size() > 1 && kernel.footprint(sizes.back(), ranks).receive > default_memory_bytes) {
    sizes.pop_back();
  }
  return sizes;
}

// In rising order and in whole elements. As in OSU, sizes that hold no element are passed over.
inline std::vector<std::size_t> whole_sizes(const mpi::KernelInfo& kernel,
                                            const std::vector<std::size_t>& requested) {
  std::vector<std::size_t> sizes;
  for (const std::size_t bytes : requested) {
    const bool may_be_empty = bytes == 0 && kernel.element_bytes == 1 && !kernel.windowed();
    if (bytes >= kernel.element_bytes || may_be_empty) {
      sizes.push_back(bytes - bytes % kernel.element_bytes);
    }
  }
  if (sizes.empty()) {
    throw Error(std::string(kernel.name) + " needs at least " +
                text::count(kernel.element_bytes, "byte") + "; ask for a larger size");
  }
  std::sort(sizes.begin(), sizes.end());
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes;
}

PINTICK_INLINE std::vector<std::size_t> sizes_to_sweep(const AnyKernel& kernel, SweepOver over,
                                                       int ranks,
                                                       const std::vector<std::size_t>& requested) {
  if (kernel.info.element_bytes == 0) return {0};
  return requested.empty() ? get_default_sizes(kernel, over, ranks)
                           : whole_sizes(kernel.info, requested);
}

inline void check_count_limit(const mpi::KernelInfo& kernel, std::size_t bytes, int fewest_ranks) {
  const double parts = kernel.divided ? fewest_ranks : 1;
  const double limit = 0x1p31 * static_cast<double>(kernel.element_bytes) * parts;
  if (bytes == 0 || static_cast<double>(bytes) < limit) return;
  throw Error("a size of " + text::bytes(static_cast<double>(bytes)) +
              " is past MPI's count limit of 2147483647 elements; ask for less than " +
              text::bytes(limit));
}

PINTICK_INLINE mpi::Footprint checked_footprint(const AnyKernel& kernel, const RankGroups& groups,
                                                const mpi::SweepOptions& options) {
  check_count_limit(kernel.info, options.sizes.back(), groups.sizes().front());
  if (kernel.info.int_offsets) check_offset_limit(options.sizes.back(), groups.sizes().back());
  mpi::Footprint max_footprint;
  for (const int ranks : groups.sizes()) {
    if (groups.position() >= ranks) continue;
    const mpi::Footprint needed = kernel.footprint(options.sizes.back(), ranks);
    max_footprint = {std::max(max_footprint.send, needed.send),
                     std::max(max_footprint.receive, needed.receive)};
  }
  const auto pool = [&](std::size_t bytes) {
    return static_cast<double>(mpi::MessagePool::capacity_for(bytes, options.rotating_bytes));
  };
  const double needed =
      (pool(max_footprint.send) + pool(max_footprint.receive)) * groups.ranks_on_this_host();
  const double available = available_memory_bytes();
  // MPI's own temporary buffers need room too.
  if (available > 0 && needed > 0.8 * available) {
    throw Error(std::string(kernel.info.name) + " of " +
                text::bytes(static_cast<double>(options.sizes.back())) + " needs " +
                text::bytes(needed) + " of memory on " + mpi::host_name() + ", which has " +
                text::bytes(available) +
                " available; ask for a smaller size or fewer ranks a host");
  }
  return max_footprint;
}

}  // namespace pintick::comm_detail
PINTICK_DETAIL_END_UNTIMED
