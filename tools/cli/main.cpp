#include <chrono>
#include <cstdio>
#include <thread>

#include "dispatch.hpp"
#include "mpi_loader.hpp"
#include "parser.hpp"
#include "pintick/os/launch/launcher.hpp"
#include "world.hpp"

int main(int argc, char** argv) {
  namespace cli = pintick::cli;
  const cli::Parsed parsed = cli::parse(argc, argv);
  if (!parsed.help.empty()) {
    if (cli::is_first_rank()) std::fputs(parsed.help.c_str(), stdout);
    return 0;
  }
  if (!cli::needs_mpi_library(parsed.mpi, parsed.no_mpi)) return cli::run_command(parsed, nullptr);

  const auto module_main = cli::load_mpi_module();
  if (module_main) return (*module_main)(argc, argv);
  // One rank a host prints. The others wait for it, since a launcher ends all at the first failure.
  if (pintick::launch().local_rank == 0) {
    cli::log_error(parsed.command ? module_main.error() : parsed.error);
  } else {
    std::this_thread::sleep_for(std::chrono::seconds(1));
  }
  return cli::error_status;
}
