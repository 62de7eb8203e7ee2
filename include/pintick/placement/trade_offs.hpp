#pragma once

#include <cstddef>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/placement/cpu_lists.hpp"
#include "pintick/placement/shares.hpp"
#include "pintick/placement/wording.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/topology/machine.hpp"

// Notes on the cores that a plan gives up to keep ranks near their memory or their devices.
namespace pintick::placement_detail {

// Compares only ranks that had the same mask: what differs between masks is due to the launcher.
void note_uneven_shares(const Machine& machine, const std::vector<RankGroup>& groups,
                        const std::vector<Cpus>& shares, std::size_t threads,
                        const Wording& wording, Findings& findings);

// `unconstrained` is what the ranks would get without regard to devices.
void note_unused_cores(const std::vector<Cpus>& shares, const std::vector<Cpus>& unconstrained,
                       std::size_t threads, const Wording& wording, Findings& findings);

}  // namespace pintick::placement_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/placement/trade_offs.ipp"
#endif
