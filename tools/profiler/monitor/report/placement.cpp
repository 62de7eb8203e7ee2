#include "monitor/report/placement.hpp"

#include <algorithm>

#include "pintick/os/procfs/proc.hpp"
#include "pintick/os/procfs/threads.hpp"

namespace pintick::profiler {

std::vector<ThreadPlace> list_thread_places(const FollowedProcess& process) {
  // A helper that wakes now and then stays below this, or below a share of the busiest thread's
  // time.
  constexpr double min_worker_seconds = 0.05;
  const auto sum_cpu = [](const FollowedThread& thread) {
    double seconds = 0;
    for (const auto& mask : thread.cpu_by_mask) seconds += mask.second;
    return seconds;
  };
  double max_seconds = 0;
  for (const auto& thread : process.threads)
    max_seconds = std::max(max_seconds, sum_cpu(thread.second));
  std::vector<ThreadPlace> places;
  for (const auto& [task, thread] : process.threads) {
    if (thread.cpu_by_mask.empty()) continue;
    ThreadPlace place{
        0, 0, "",
        std::ranges::max(thread.cpu_by_mask, {}, &std::pair<CpuSet, double>::second).first};
    place.idle =
        task != process.pid &&
        sum_cpu(thread) < std::max(min_worker_seconds, os_detail::worker_share * max_seconds);
    place.task = task;
    const int last_cpu = os_detail::read_task_stat(os_detail::proc_directory(process.pid) +
                                                   "/task/" + std::to_string(task))
                             .last_cpu;
    if (place.cpus.contains(last_cpu)) place.last_cpu = last_cpu;
    places.insert(task == process.pid ? places.begin() : places.end(), std::move(place));
  }
  std::ranges::stable_partition(places, [](const ThreadPlace& place) { return !place.idle; });
  for (std::size_t i = 0; i < places.size(); ++i) places[i].thread = static_cast<int>(i);
  return places;
}

}  // namespace pintick::profiler
