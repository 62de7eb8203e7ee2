#pragma once

#include <algorithm>
#include <cstdint>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/parse.hpp"
#include "pintick/base/read_file.hpp"
#include "pintick/clock/monotonic_clock.hpp"
#include "pintick/os/procfs/watch.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

PINTICK_INLINE Watch::Watch() {
  for (const int id : list_numeric_entries("/proc/self/task")) tasks_.push_back(Task::read(id));
  start_ = clock_detail::wall_seconds();
}

PINTICK_INLINE Evidence Watch::finish(std::vector<ThreadPlace>& placement) const {
  Evidence evidence;
  evidence.seconds = clock_detail::wall_seconds() - start_;
  const rusage usage = process_usage();
  evidence.major_faults = static_cast<std::uint64_t>(usage.ru_majflt - usage_.ru_majflt);
  evidence.involuntary_switches = static_cast<std::uint64_t>(usage.ru_nivcsw - usage_.ru_nivcsw);
  if (evidence.major_faults > 0) evidence.available_bytes = available_memory_bytes();

  const CpuTimes cpu_times;
  add_task(caller_, cpu_times, evidence, placement);
  for (const int id : list_numeric_entries("/proc/self/task")) {
    if (id != caller_) add_task(id, cpu_times, evidence, placement);
  }
  // A caller that sleeps is idle only beside a thread that works. Alone, it is what was measured.
  if (placement.size() == 1) placement.front().idle = false;
  const auto throttling = Cgroup().throttling();
  if (throttling.periods >= throttling_.periods) {
    evidence.throttled_seconds = throttling.seconds - throttling_.seconds;
    evidence.throttled_periods = throttling.periods - throttling_.periods;
  }
  return evidence;
}

PINTICK_INLINE std::string Watch::Task::directory(int task) {
  return "/proc/self/task/" + std::to_string(task);
}

PINTICK_INLINE Watch::Task Watch::Task::read(int task) {
  return {task, read_task_times(directory(task)),
          base_detail::parse_field(base_detail::read_file(directory(task) + "/sched"),
                                   "se.nr_migrations")};
}

PINTICK_INLINE void Watch::add_task(int id, const CpuTimes& cpu_times, Evidence& evidence,
                                    std::vector<ThreadPlace>& placement) const {
  Task before;
  for (const Task& task : tasks_) {
    if (task.id == id) before = task;
  }
  const Task after = Task::read(id);
  const double waited = after.times.waiting - before.times.waiting;
  const double active = waited + after.times.running - before.times.running;
  // A helper thread that mostly sleeps, such as MPI's, is no part of the measurement.
  const bool idle = active < 0.1 * evidence.seconds;
  if (idle && id != caller_) return;

  const std::string status = base_detail::read_file(Task::directory(id) + "/status");
  const std::string_view cpu_list = base_detail::find_field(status, "Cpus_allowed_list:");
  const int cpu = read_task_stat(Task::directory(id)).last_cpu;
  if (cpu_list.empty() || cpu < 0) return;
  ThreadPlace place;
  place.thread = static_cast<int>(placement.size());
  place.cpus = CpuSet::parse(cpu_list);
  place.idle = idle;
  placement.push_back(place);

  evidence.migrations +=
      static_cast<std::uint64_t>(std::max(0.0, after.migrations - before.migrations));
  if (evidence.wait_cpu < 0 || waited > evidence.wait_seconds) {
    evidence.wait_seconds = std::min(waited, evidence.seconds);
    evidence.wait_cpu = cpu;
  }
  const double stolen = cpu_times.stolen(cpu) - cpu_times_.stolen(cpu);
  evidence.steal_seconds = std::max(evidence.steal_seconds, stolen);
}

}  // namespace pintick::os_detail
PINTICK_DETAIL_END_UNTIMED
