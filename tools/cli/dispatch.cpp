#include "dispatch.hpp"

#include <cstdio>
#include <exception>

#include "support/format.hpp"
#include "world.hpp"

namespace pintick::cli {

void log_error(std::string_view message) { tools::print(stderr, "pintick: {}\n", message); }

int run_command(const Parsed& parsed, const MpiLibrary* library) {
  try {
    if (parsed.mpi != Mpi::not_started) start_world(library, parsed.mpi, parsed.no_mpi);
  } catch (const Error& error) {
    log_error(error.what());
    return error_status;
  }
  const Group& world = get_world();
  int status = error_status;
  try {
    world.agree([&] {
      if (!parsed.command) throw Error(parsed.error);
    });
    status = parsed.command->run();
  } catch (const mpi::AgreedError& error) {
    if (world.rank() == 0) log_error(error.what());
  } catch (const std::exception& error) {
    if (world.size() == 1) {
      log_error(error.what());
    } else {
      log_error(tools::format("rank {}: {}", world.rank(), error.what()));
      library->abort(error_status);
    }
  }
  // Also keeps the others alive until rank 0 has printed: a launcher ends all at the first failure.
  status = static_cast<int>(world.reduce_max(status));
  finish_world();
  return status;
}

}  // namespace pintick::cli
