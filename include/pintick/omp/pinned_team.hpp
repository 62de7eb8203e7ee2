#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/os/affinity/current_team.hpp"
#include "pintick/os/procfs/proc.hpp"

namespace pintick::omp_detail {

// The pins of an OpenMP team. At a region with a smaller team libgomp ends the spare workers, and
// their later replacements inherit the first thread's mask. So a worker that ends widens that mask
// to all of the team's CPUs, until the team is pinned again. Create and use it on the first thread.
class PinnedTeam final : public os_detail::TeamPins,
                         public std::enable_shared_from_this<PinnedTeam> {
 public:
  explicit PinnedTeam(std::vector<CpuSet> places);

  const std::vector<CpuSet>& places() const { return places_; }
  int threads() const { return static_cast<int>(places_.size()); }

  // Every mask that the team's threads may have.
  std::vector<CpuSet> list_masks() const;

  // Makes `team`, which may be null, the calling thread's current team, and returns the previous
  // one. That one no longer reacts to the end of its workers.
  static std::shared_ptr<PinnedTeam> exchange_current(const std::shared_ptr<PinnedTeam>& team);

  // Pins each thread from `first_index` on whose mask is not its place, and returns their count.
  // Throws Error if the kernel refuses a CPU or OpenMP starts too few threads.
  int pin(std::size_t first_index = 0);

  // Has the calling thread, number `index` of a parallel region, report its end to this team.
  void watch_worker(std::size_t index);

  bool has_lost_worker() const override { return has_lost_worker_; }

  void renew() override;

 private:
  struct WorkerWatch {
    std::shared_ptr<PinnedTeam> team;
    std::uint64_t generation = 0;

    ~WorkerWatch() { team->handle_worker_end(generation); }
  };

  // Workers that were watched so far may end without effect.
  void forget_workers();

  void record_tasks();

  // On the worker that ends. The first thread may already have started replacements, and one that
  // it is starting has inherited the mask before /proc lists it. Hence the second scan.
  void handle_worker_end(std::uint64_t generation);

  bool widen_first_thread(std::uint64_t generation);

  void widen_new_threads(std::uint64_t generation) const;

  // Only a task that has the first thread's place.
  bool widen_task(int task) const;

  std::vector<CpuSet> places_;
  CpuSet all_cpus_;
  int first_task_ = os_detail::this_task();
  // A kept pin lasts through exit handlers, so no static or thread-local object may own it.
  std::shared_ptr<PinnedTeam> self_while_current_;
  std::atomic<bool> has_lost_worker_{false};
  std::atomic<bool> is_first_widened_{false};
  // Written under RecordedPinsLock.
  std::uint64_t generation_ = 0;
  CpuSet known_tasks_;  // The ids of the process's threads when the team was pinned.
};

}  // namespace pintick::omp_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/omp/pinned_team.ipp"
#endif
