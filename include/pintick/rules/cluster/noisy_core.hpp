#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/core_noise.hpp"
#include "pintick/records/finding.hpp"

namespace pintick {

// `noisy-core` for CPUs that lose time against the others of their host: a warning if they do so
// throughout, a note for one burst. `disturbed` if most of a host's CPUs lose time.
Findings diagnose_noise(const std::vector<CoreNoise>& cores);

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/cluster/noisy_core.ipp"
#endif
