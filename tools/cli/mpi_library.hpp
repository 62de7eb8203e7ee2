#pragma once

#include <memory>
#include <string_view>

#include "bench/sweep_request.hpp"
#include "pintick/doctor/network.hpp"
#include "pintick/group/group.hpp"
#include "pintick/kernels/comm/kernel_info.hpp"
#include "pintick/records/report.hpp"

namespace pintick::cli {

// All that the commands need of mpi.h. The implementation in mpi/ is compiled once for each ABI.
class MpiLibrary {
 public:
  virtual ~MpiLibrary() = default;

  // Returns MPI_COMM_WORLD. With `is_single_threaded`, asks for MPI_THREAD_SINGLE.
  virtual std::unique_ptr<group_detail::Group> initialize(bool is_single_threaded) const = 0;
  virtual void finalize() const = 0;
  virtual void abort(int status) const = 0;

  virtual const doctor_detail::Network& get_network() const = 0;
  // These two throw Error if no communication kernel is called `kernel_name`.
  virtual mpi::KernelInfo get_kernel_info(std::string_view kernel_name) const = 0;
  // Collective over MPI_COMM_WORLD.
  virtual Report run_sweep(std::string_view kernel_name, const SweepRequest& request) const = 0;
};

}  // namespace pintick::cli
