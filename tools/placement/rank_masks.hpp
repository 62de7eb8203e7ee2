#pragma once

#include <optional>
#include <vector>

#include "pintick/os/launch/launch_binding.hpp"
#include "pintick/os/launch/launcher.hpp"
#include "pintick/topology/machine.hpp"

namespace pintick::tools {

// The launch masks of a host's ranks, as one of them works them out alone.
struct RankMasks {
  std::vector<CpuSet> masks;  // Only this rank's, if no other shares it and theirs are unknown.
  std::size_t rank = 0;       // This rank's index in `masks`.
  bool certain = true;        // Otherwise they follow a pattern that this rank's mask fits.

  bool shared() const;  // Whether another rank has some of this rank's CPUs.
};

// `machine.allowed` is this rank's mask. Empty if it cannot be told who else has that mask.
// A pattern is safe to assume: if the ranks share masks in any other way, one of them has a mask
// that does not fit, and refuses.
std::optional<RankMasks> infer_rank_masks(const Machine& machine, const Launch& started,
                                          const LaunchBinding& binding);

// The CPUs that the job is known to have on the host.
CpuSet get_job_cpus(const Machine& machine, const LaunchBinding& binding);

}  // namespace pintick::tools
