#pragma once

#include <optional>
#include <string>

#include "monitor/process/followed_process.hpp"
#include "monitor/process/segment_reader.hpp"
#include "monitor/report/cache.hpp"
#include "pintick/records/profile_metrics.hpp"

namespace pintick::profiler {

// What has been measured of one rank and its workers up to some moment. Times are in seconds.
struct Reading {
  int rank = 0;
  int rank_count = 1;
  std::string host{};
  Totals totals{};
  MpiUse mpi{};
  const MpiState* mpi_state = nullptr;  // Null unless it started MPI.
  Sampling sampling = Sampling::none;

  double seconds = 0;  // Of the whole run.
  double main_start_instant = 0;
  std::optional<double> startup_seconds{};
  std::optional<double> shutdown_seconds{};
  int cpu_count = 0;                 // That it may use.
  double peak_flops_per_second = 0;  // Of one core, in double precision. 0 if it was not measured.
  os_detail::SharedMemory memory{};
  double available_bytes = 0;

  std::vector<double> resident_bytes{};
  std::optional<double> growth_bytes_per_second{};
  std::optional<double> address_space_left{};
  LastLevelCache cache{};
  int local_rank_count = 1;

  // These four are of the main phase.
  double monitor_cpu = 0;
  double cpus_busy = 0;  // The time of all programs on the CPUs of its busy threads.
  double throttled = 0;
  double stolen = 0;  // Its part of what a hypervisor took from its CPUs.

  double get_main_seconds() const {
    return seconds - startup_seconds.value_or(0) - shutdown_seconds.value_or(0);
  }
  const PhaseTotals& get_main_phase() const { return totals.phases[main_phase]; }
  int count_busy_threads() const {
    int count = 0;
    for (const auto& pool : get_main_phase().pools) count += pool.second.busy_count;
    return count;
  }
  bool is_mpi_timed() const { return mpi_state != nullptr && mpi_state->is_timed; }
};

}  // namespace pintick::profiler
