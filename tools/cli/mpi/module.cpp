// The entry point of the module that mpi_loader.hpp describes.

#include <memory>
#include <string_view>

#include "dispatch.hpp"
#include "mpi/kernel_table.hpp"
#include "mpi_library.hpp"
#include "parser.hpp"
#include "pintick/doctor/mpi/mpi_network.hpp"
#include "pintick/mpi/last_collective.hpp"
#include "pintick/mpi/mpi_group.hpp"

namespace pintick::cli {
namespace {

class LoadedMpiLibrary final : public MpiLibrary {
 public:
  std::unique_ptr<group_detail::Group> initialize(bool is_single_threaded) const override {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, is_single_threaded ? MPI_THREAD_SINGLE : MPI_THREAD_FUNNELED,
                    &provided);
    return std::make_unique<mpi_detail::MpiGroup>(MPI_COMM_WORLD);
  }

  void finalize() const override {
    if (mpi::size(MPI_COMM_WORLD) > 1) mpi::pause_before_finalize();
    MPI_Finalize();
  }

  void abort(int status) const override { MPI_Abort(MPI_COMM_WORLD, status); }

  const doctor_detail::Network& get_network() const override {
    return doctor_detail::get_mpi_network();
  }

  mpi::KernelInfo get_kernel_info(std::string_view kernel_name) const override {
    return find_kernel(kernel_name).info;
  }

  Report run_sweep(std::string_view kernel_name, const SweepRequest& request) const override {
    return find_kernel(kernel_name).run_sweep(request);
  }
};

}  // namespace
}  // namespace pintick::cli

extern "C" [[gnu::visibility("default")]] int pintick_module_main(int argc, char** argv) {
  namespace cli = pintick::cli;
  static const cli::LoadedMpiLibrary library;
  return cli::run_command(cli::parse(argc, argv), &library);
}
