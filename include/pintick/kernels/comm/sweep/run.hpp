#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/kernels/comm/sweep/options.hpp"
#include "pintick/kernels/comm/sweep/rank_groups.hpp"
#include "pintick/kernels/comm/sweep/timing.hpp"
#include "pintick/mpi/communicator.hpp"
#include "pintick/records/report.hpp"

namespace pintick::comm_detail {

Report run_sweep(MPI_Comm comm, const AnyKernel& kernel, mpi::SweepOptions options, SweepOver over,
                 const std::vector<int>& counts);

}  // namespace pintick::comm_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/comm/sweep/run.ipp"
#endif
