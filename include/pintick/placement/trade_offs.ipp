#pragma once

#include <algorithm>
#include <string>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/text.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/placement/trade_offs.hpp"
#include "pintick/records/layout.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::placement_detail {

// The cores of a share that a spread team runs on.
inline std::size_t count_used_cores(const Cpus& share, std::size_t threads) {
  return threads > 0 ? std::min(threads, count_cores(share)) : count_cores(share);
}

// A core counts once, however many shares have one of its hardware threads.
inline std::size_t count_used_cores(const std::vector<Cpus>& shares, std::size_t threads) {
  CpuSet cores;
  for (const Cpus& share : shares) {
    const std::size_t max_cores = cores.size() + count_used_cores(share, threads);
    for (const Cpu& cpu : share) {
      if (cores.size() < max_cores) cores.insert(cpu.core);
    }
  }
  return cores.size();
}

PINTICK_INLINE void note_uneven_shares(const Machine& machine, const std::vector<RankGroup>& groups,
                                       const std::vector<Cpus>& shares, std::size_t threads,
                                       const Wording& wording, Findings& findings) {
  for (const RankGroup& group : groups) {
    const std::size_t cores_per_rank =
        count_cores(only(machine.cpus, group.cpus)) / group.ranks.size();
    std::size_t min_cores = max_cpus;
    std::size_t max_cores = 0;
    for (const std::size_t rank : group.ranks) {
      min_cores = std::min(min_cores, count_used_cores(shares[rank], threads));
      max_cores = std::max(max_cores, count_used_cores(shares[rank], threads));
    }
    if (cores_per_rank == 0 ||
        static_cast<double>(max_cores) <
            catalogue::UnevenShares::largest_factor * static_cast<double>(min_cores)) {
      continue;
    }
    return findings.push_back(catalogue::UnevenShares::note(
        "the ranks get from " + std::to_string(min_cores) + " to " +
            text::count(max_cores, "core") + " each",
        wording.threads(cores_per_rank) + " to give each rank " +
            text::count(cores_per_rank, "core") +
            ", or start a number of ranks that divides the host evenly",
        "a rank is kept on whole cores and inside one NUMA node where it can be"));
  }
}

PINTICK_INLINE void note_unused_cores(const std::vector<Cpus>& shares,
                                      const std::vector<Cpus>& unconstrained, std::size_t threads,
                                      const Wording& wording, Findings& findings) {
  const std::size_t used = count_used_cores(shares, threads);
  const std::size_t possible = count_used_cores(unconstrained, threads);
  if (used >= possible) return;
  findings.push_back(catalogue::UnusedCores::note(
      "to stay beside its devices, the plan uses " + std::to_string(used) + " of " +
          text::count(possible, "core"),
      std::string(wording.drop_near) + " to use them all, or " +
          wording.threads(std::max<std::size_t>(possible / shares.size(), 1)) +
          " to stay as near as that many allow"));
}

}  // namespace pintick::placement_detail
PINTICK_DETAIL_END_UNTIMED
