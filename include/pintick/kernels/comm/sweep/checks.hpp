#pragma once

#include <cstddef>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/kernels/comm/buffers.hpp"
#include "pintick/kernels/comm/sweep/options.hpp"
#include "pintick/kernels/comm/sweep/rank_groups.hpp"
#include "pintick/kernels/comm/sweep/timing.hpp"

// Refuses a sweep that cannot work, before anything is allocated.
namespace pintick::comm_detail {

void check_options(const mpi::SweepOptions& options);

std::vector<std::size_t> sizes_to_sweep(const AnyKernel& kernel, SweepOver over, int ranks,
                                        const std::vector<std::size_t>& requested);

// What this rank needs in the groups that it belongs to.
mpi::Footprint checked_footprint(const AnyKernel& kernel, const RankGroups& groups,
                                 const mpi::SweepOptions& options);

}  // namespace pintick::comm_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/comm/sweep/checks.ipp"
#endif
