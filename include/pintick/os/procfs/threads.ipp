#pragma once

#include <time.h>

#include <algorithm>
#include <cstddef>
#include <utility>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/read_file.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/os/procfs/threads.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

// A sleeping thread is a worker if it has used this much CPU time, and this share of what the
// busiest thread has. A helper that only wakes now and then stays below one of the two.
inline constexpr double min_worker_seconds = 0.2;

// The tasks that are runnable, or else asleep, in each of eight samples 4 ms apart. An MPI helper
// thread may be awake in one sample, but not in all.
inline CpuSet filter_by_steady_state(bool runnable, const std::string& directory,
                                     std::vector<int> tasks) {
  for (int sample = 0; sample < 8 && !tasks.empty(); ++sample) {
    const timespec interval{0, 4000000};
    if (sample > 0) ::nanosleep(&interval, nullptr);
    std::vector<int> matching;
    for (const int task : tasks) {
      if (read_task_stat(directory + std::to_string(task)).is_running == runnable)
        matching.push_back(task);
    }
    tasks.swap(matching);
  }
  return CpuSet(tasks);
}

// The helpers of MPI and of GPU drivers wait in poll. `wait_channel` is a task's "wchan" file.
inline bool is_polling(const std::string& wait_channel) {
  return wait_channel.find("poll") != std::string::npos ||
         wait_channel.find("select") != std::string::npos;
}

// The tasks that look like a thread pool's workers: they sleep on a lock and have the program's
// name.
inline CpuSet find_sleeping_workers(const std::string& process_directory,
                                    const std::vector<int>& tasks) {
  const std::string program = read_task_stat(process_directory).name;
  CpuSet workers;
  for (const int task : tasks) {
    const std::string directory = process_directory + "/task/" + std::to_string(task);
    const std::string wait_channel = base_detail::read_file(directory + "/wchan");
    if (wait_channel.size() > 1 && !is_polling(wait_channel) &&
        read_task_stat(directory).name == program)
      workers.insert(task);
  }
  return workers;
}

PINTICK_INLINE std::vector<ThreadPlace> threads_of(const std::string& process_directory,
                                                   const std::vector<int>& team) {
  const std::string directory = process_directory + "/task/";
  const CpuSet known(team);
  std::vector<int> others;
  std::vector<double> seconds;
  double max_seconds = 0;
  for (const int task : list_numeric_entries(directory)) {
    const double used = read_task_stat(directory + std::to_string(task)).cpu_seconds;
    max_seconds = std::max(max_seconds, used);
    if (known.contains(task)) continue;
    others.push_back(task);
    seconds.push_back(used);
  }
  CpuSet busy;
  std::vector<int> unclassified;
  for (std::size_t i = 0; i < others.size(); ++i) {
    // MPI's helper can use much CPU time while a large job starts.
    if (seconds[i] >= std::max(min_worker_seconds, worker_share * max_seconds) &&
        !is_polling(base_detail::read_file(directory + std::to_string(others[i]) + "/wchan"))) {
      busy.insert(others[i]);
    } else {
      unclassified.push_back(others[i]);
    }
  }
  busy = busy | filter_by_steady_state(true, directory, unclassified);
  // A first thread that set the work up and now waits for a pool is not one of the pool.
  if (team.empty() && busy.size() > 2)
    busy = busy - filter_by_steady_state(false, directory, {others.front()});
  // If no thread is busy, infer the workers from their wait channels.
  if (team.empty() && busy.empty() && !others.empty()) {
    busy = find_sleeping_workers(process_directory, others) | CpuSet{others.front()};
  }

  std::vector<ThreadPlace> threads;
  const auto add = [&](int task, bool idle) {
    ThreadPlace thread{0, static_cast<int>(threads.size()), "", thread_cpus(task)};
    thread.idle = idle && !threads.empty();
    thread.task = task;
    const int last_cpu = read_task_stat(directory + std::to_string(task)).last_cpu;
    if (last_cpu >= 0) thread.last_cpu = last_cpu;
    if (!thread.cpus.empty()) threads.push_back(std::move(thread));
  };
  for (const int task : team) add(task, false);
  for (const int task : busy) add(task, false);
  for (const int task : CpuSet(others) - busy) add(task, true);
  return threads;
}

}  // namespace pintick::os_detail
PINTICK_DETAIL_END_UNTIMED
