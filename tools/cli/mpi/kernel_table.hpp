#pragma once

#include <string_view>

#include "bench/sweep_request.hpp"
#include "pintick/kernels/comm/kernel_info.hpp"
#include "pintick/records/report.hpp"

namespace pintick::cli {

struct KernelEntry {
  mpi::KernelInfo info;
  Report (*run_sweep)(const SweepRequest& request);  // Collective over MPI_COMM_WORLD.
};

// Throws Error if no communication kernel has that name.
const KernelEntry& find_kernel(std::string_view name);

}  // namespace pintick::cli
