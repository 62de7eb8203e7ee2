#pragma once

#include <omp.h>

#include <ctime>
#include <string>
#include <utility>

#include "pintick/base/error.hpp"
#include "pintick/omp/first_error.hpp"
#include "pintick/omp/pinned_team.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/affinity/pin_record.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::omp_detail {

PINTICK_INLINE PinnedTeam::PinnedTeam(std::vector<CpuSet> places) : places_(std::move(places)) {
  for (const CpuSet& place : places_) all_cpus_ = all_cpus_ | place;
}

PINTICK_INLINE std::vector<CpuSet> PinnedTeam::list_masks() const {
  std::vector<CpuSet> masks = places_;
  masks.push_back(all_cpus_);
  return masks;
}

PINTICK_INLINE std::shared_ptr<PinnedTeam> PinnedTeam::exchange_current(
    const std::shared_ptr<PinnedTeam>& team) {
  std::shared_ptr<PinnedTeam> previous;
  if (auto* current = static_cast<PinnedTeam*>(os_detail::current_team)) {
    current->forget_workers();
    previous = std::move(current->self_while_current_);
  }
  if (team) team->self_while_current_ = team;
  os_detail::current_team = team.get();
  return previous;
}

PINTICK_INLINE int PinnedTeam::pin(std::size_t first_index) {
  forget_workers();
  has_lost_worker_ = false;
  is_first_widened_ = false;
  FirstError failure;
  int team_size = 0;
  int moved_count = 0;
#pragma omp parallel num_threads(threads()) reduction(+ : moved_count)
  {
    const auto index = static_cast<std::size_t>(omp_get_thread_num());
    if (index == 0) team_size = omp_get_num_threads();
    failure.attempt([&] {
      watch_worker(index);
      if (index < first_index || thread_cpus() == places_[index]) return;
      pin_thread(places_[index]);
      ++moved_count;
    });
  }
  record_tasks();
  failure.rethrow();
  if (team_size != threads()) {
    throw Error("OpenMP started " + std::to_string(team_size) + " of the plan's " +
                std::to_string(threads()) + " threads; raise OMP_THREAD_LIMIT or plan for fewer");
  }
  return moved_count;
}

PINTICK_INLINE void PinnedTeam::watch_worker(std::size_t index) {
  if (index == 0) return;
  thread_local WorkerWatch watch;
  watch.team = shared_from_this();
  watch.generation = generation_;
}

PINTICK_INLINE void PinnedTeam::renew() {
  // In a forked child, libgomp would wait for workers that do not exist.
  if (omp_get_level() > 0 || os_detail::this_task() != first_task_) return;
  forget_workers();
  try {
    // A mask that the program has given the first thread since stays.
    pin(is_first_widened_ && thread_cpus() == all_cpus_ ? 0 : 1);
  } catch (const Error&) {
    // The result's placement shows where the threads were.
  }
}

PINTICK_INLINE void PinnedTeam::forget_workers() {
  const os_detail::RecordedPinsLock lock;
  ++generation_;
}

PINTICK_INLINE void PinnedTeam::record_tasks() {
  CpuSet tasks(os_detail::list_numeric_entries("/proc/self/task"));
  const os_detail::RecordedPinsLock lock;
  known_tasks_ = std::move(tasks);
}

PINTICK_INLINE void PinnedTeam::handle_worker_end(std::uint64_t generation) {
  if (!widen_first_thread(generation)) return;
  widen_new_threads(generation);
  constexpr timespec thread_start_time{0, 2'000'000};
  ::nanosleep(&thread_start_time, nullptr);
  widen_new_threads(generation);
}

PINTICK_INLINE bool PinnedTeam::widen_first_thread(std::uint64_t generation) {
  const os_detail::RecordedPinsLock lock;
  if (generation != generation_) return false;
  has_lost_worker_ = true;
  if (!widen_task(first_task_)) return false;
  is_first_widened_ = true;
  return true;
}

PINTICK_INLINE void PinnedTeam::widen_new_threads(std::uint64_t generation) const {
  const std::vector<int> tasks = os_detail::list_numeric_entries("/proc/self/task");
  const os_detail::RecordedPinsLock lock;
  if (generation != generation_) return;
  for (const int task : tasks) {
    if (!known_tasks_.contains(task)) widen_task(task);
  }
}

PINTICK_INLINE bool PinnedTeam::widen_task(int task) const {
  return all_cpus_ != places_.front() && thread_cpus(task) == places_.front() &&
         os_detail::set_thread_cpus(all_cpus_, task);
}

}  // namespace pintick::omp_detail
PINTICK_DETAIL_END_UNTIMED
