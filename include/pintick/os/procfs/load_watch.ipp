#pragma once

#include <unistd.h>
#include <algorithm>
#include <cstddef>
#include <string>

#include "pintick/base/parse.hpp"
#include "pintick/base/read_file.hpp"
#include "pintick/catalogue/cluster.hpp"
#include "pintick/os/procfs/load_watch.hpp"
#include "pintick/os/procfs/proc.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

inline double read_swapped_bytes() {
  const std::string counts = base_detail::read_file("/proc/vmstat");
  return (base_detail::parse_field(counts, "pswpin ") +
          base_detail::parse_field(counts, "pswpout ")) *
         static_cast<double>(::sysconf(_SC_PAGESIZE));
}

// The CPUs of its running threads, or the last CPU of its busiest one if all are asleep.
inline CpuSet find_active_cpus(int pid) {
  CpuSet running;
  double max_seconds = -1;
  int busiest = -1;
  for (const int task : list_numeric_entries(proc_directory(pid) + "/task")) {
    const TaskStat stat = read_task_stat(proc_directory(pid) + "/task/" + std::to_string(task));
    if (stat.is_running) running.insert(stat.last_cpu);
    if (stat.cpu_seconds > max_seconds) {
      max_seconds = stat.cpu_seconds;
      busiest = stat.last_cpu;
    }
  }
  return running.empty() ? CpuSet{busiest} : running;
}

PINTICK_INLINE LoadWatch::LoadWatch()
    : swapped_(read_swapped_bytes()), pids_(list_numeric_entries("/proc")) {
  for (const int pid : pids_)
    cpu_seconds_.push_back(read_task_stat(proc_directory(pid)).cpu_seconds);
}

PINTICK_INLINE records_detail::Load LoadWatch::finish(const CpuSet& job_cpus,
                                                      const std::vector<int>& job_pids) const {
  records_detail::Load load;
  double visible = 0;
  std::vector<records_detail::BusyProcess> all;
  for (const int pid : list_numeric_entries("/proc")) {
    const TaskStat stat = read_task_stat(proc_directory(pid));
    const auto index =
        static_cast<std::size_t>(std::ranges::lower_bound(pids_, pid) - pids_.begin());
    const double used =
        stat.cpu_seconds - (index < pids_.size() && pids_[index] == pid ? cpu_seconds_[index] : 0);
    if (used <= 0) continue;
    visible += used;
    if (std::ranges::find(job_pids, pid) == job_pids.end()) all.push_back({pid, stat.name, used});
  }
  const CpuTimes times;
  const double seconds = clock_detail::wall_seconds() - start_;
  for (records_detail::BusyProcess& process : all) {
    process.cpus_used /= seconds;
    if (process.cpus_used < catalogue::ForeignLoad::process_share) continue;
    process.cpus = find_active_cpus(process.pid) & job_cpus;
    if (!process.cpus.empty()) load.processes.push_back(process);
  }

  // A container, or /proc mounted with hidepid, shows the CPUs' time but not whose it is.
  records_detail::BusyProcess hidden{0, "", -visible / seconds};
  for (const int cpu : job_cpus) {
    const double share = (times.busy(cpu) - times_.busy(cpu)) / seconds;
    if (share < catalogue::ForeignLoad::hidden_cpu_share) continue;
    hidden.cpus_used += share;
    hidden.cpus.insert(cpu);
  }
  if (hidden.cpus_used >= catalogue::ForeignLoad::hidden_share) load.processes.push_back(hidden);

  load.swapped_bytes_per_second = (read_swapped_bytes() - swapped_) / seconds;
  load.available_bytes = available_memory_bytes();
  return load;
}

}  // namespace pintick::os_detail
PINTICK_DETAIL_END_UNTIMED
