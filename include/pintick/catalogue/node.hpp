#pragma once

#include "pintick/catalogue/kind.hpp"
#include "pintick/records/finding.hpp"

// Findings of the node kernels.
namespace pintick::catalogue {

// Interruptions take more of one CPU's time than of its host's typical CPU, in both halves of the
// watch. It must lose {excess_share} more, and either lose {excess_factor} as much or spend
// {absolute_share} more of the time waiting behind other tasks. A host's only CPU must lose
// {absolute_share}. A note if the loss is {absolute_share} over the limit in all, but shows in one
// half only. `doctor` also raises it if most hosts run DGEMM {os_core_factor} as fast without the
// OS core, in every pass. Advice: Leave it out with `--exclude-os-core` or `--os-cpus`, or move the
// other work. After a note, watch longer with `--seconds`.
struct NoisyCore : Kind<NoisyCore, Severity::note, Severity::warning> {
  static constexpr const char* id = "noisy-core";
  // Timer ticks take well under 1% of a core.
  static constexpr double excess_share = 0.02;
  // A noisy host's cores also differ more by chance.
  static constexpr double excess_factor = 3;
  // Without quiet peers to compare with, it takes more to be sure. A host whose typical CPU loses
  // this much is `disturbed`.
  static constexpr double absolute_share = 0.05;
  // Two passes of DGEMM can differ by less for no reason.
  static constexpr double os_core_factor = 1.03;
};

}  // namespace pintick::catalogue
