// What only the process itself can find out, and needs the C++ library for.

#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <exception>
#include <string>
#include <vector>

#include "job/job_id.hpp"
#include "job/rendezvous.hpp"
#include "pintick/base/pack.hpp"
#include "pintick/mpi/global_clock.hpp"
#include "pintick/os/gpu/gpu.hpp"
#include "pintick/os/launch/environment.hpp"
#include "pintick/os/launch/launcher.hpp"
#include "pintick/region/thread_state_guard.hpp"
#include "segment.hpp"

namespace pintick::profiler {
namespace {

// Directories that all ranks are likely to see, the likeliest first.
std::vector<std::string> list_shared_directories(int rank_count) {
  if (launch().local_size == rank_count && ::access("/dev/shm", W_OK) == 0) return {"/dev/shm"};
  const char* home = std::getenv("HOME");
  if (home == nullptr) return {"."};
  return {".", home};
}

std::int64_t start_nanoseconds = 0;

// If some rank lacks the profiler it takes a few seconds.
bool find_all_ranks(const char* options) noexcept {
  const region_detail::ThreadStateGuard guard;
  start_nanoseconds = MonotonicClock{}.now();
  const int rank_count = mpi::size(MPI_COMM_WORLD);
  if (rank_count == 1) return true;
  const std::string job =
      make_job_name(::getpid(), os_detail::read_environment(::getpid()), rank_count);
  if (job.empty()) return false;
  // A rank that is still in MPI_Init may need this one to make progress.
  const auto progress = [] {
    int any = 0;
    PMPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_SELF, &any, MPI_STATUS_IGNORE);
  };
  for (const std::string& directory : list_shared_directories(rank_count)) {
    Rendezvous rendezvous(directory + "/.pintick-" + job + '-' + options, mpi::rank(MPI_COMM_WORLD),
                          rank_count);
    if (!rendezvous.register_rank()) continue;
    if (!rendezvous.wait_for_all_ranks(progress)) {
      rendezvous.leave();
      continue;
    }
    MPI_Barrier(MPI_COMM_WORLD);
    rendezvous.leave();
    MPI_Barrier(MPI_COMM_WORLD);  // The application never sees the directory.
    return true;
  }
  return false;
}

void align_clock(Segment& segment) noexcept {
  const region_detail::ThreadStateGuard guard;
  const double run_seconds = 1e-9 * static_cast<double>(MonotonicClock{}.now() - start_nanoseconds);
  try {
    const mpi::Communicator comm = mpi::Communicator::same_ranks(MPI_COMM_WORLD);
    // Drift is carried back over the whole run, so a longer run measures it for longer.
    const mpi::GlobalClock<> clock(comm, {}, std::clamp(run_seconds / 100, 0.05, 2.0));
    const double now = clock.local();
    segment.mpi.clock_drift = clock.drift();
    segment.mpi.clock_offset_seconds = clock.to_global(now) - now * (1 + clock.drift());
  } catch (const std::exception&) {
    // The trace then keeps each host's own clock.
  }
}

void list_gpus(Segment& segment) noexcept {
  const region_detail::ThreadStateGuard guard;
  const std::string packed = base_detail::pack(os_detail::list_driver_gpus(false));
  if (packed.size() > sizeof segment.mpi.packed_gpus) return;
  packed.copy(segment.mpi.packed_gpus, packed.size());
  segment.mpi.gpu_byte_count.set(packed.size());
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const Queries pintick_module{find_all_ranks, align_clock,
                                                                       list_gpus};

}  // namespace pintick::profiler
