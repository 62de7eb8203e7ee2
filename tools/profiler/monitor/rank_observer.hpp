#pragma once

#include <optional>
#include <string>
#include <vector>

#include "monitor/clock.hpp"
#include "monitor/ending.hpp"
#include "monitor/job_files.hpp"
#include "monitor/process/followed_process.hpp"
#include "monitor/process/memory_history.hpp"
#include "monitor/report/reading.hpp"
#include "pintick/os/launch/launcher.hpp"
#include "pintick/os/procfs/cpu_times.hpp"

namespace pintick::profiler {

// The process that stands for a rank first, and then its workers.
using Members = std::vector<FollowedProcess*>;

// Follows one rank through its phases, and makes its part of the report. The command is a rank in
// this sense even without MPI.
class RankObserver {
 public:
  // `is_command` is whether the process was started with the monitor's own mask.
  RankObserver(FollowedProcess& process, Sampling sampling, bool is_command);

  FollowedProcess& process;
  Tags variables;
  std::string directory;
  Launch launch;
  int rank = 0;
  int rank_count = 1;

  // For a process that is about to execute the last `word_count` of its arguments, with the
  // monitor's
  // own variables. It may end before those could be read.
  void await_exec(std::size_t word_count);

  // Null until the process has started MPI.
  const MpiState* get_mpi() const;
  bool is_on_one_host() const { return rank_count == 1 || launch.local_size == rank_count; }

  void start_main_phase(const Members& members);
  void end_main_phase(const Members& members);

  // Reads what is gone once the processes are: their regions, memory and threads.
  void observe(const Members& members, bool with_events);

  // Measures the core's peak again if the products' flops have doubled.
  void measure_peak(const Members& members);

  void record_memory(const Members& members);

  // `instant` is when the process ended.
  void end(const ExitStatus& status, double instant);
  bool has_ended() const { return end_seconds_.has_value(); }

  RankPart make_part(const Members& members, bool with_trace);

  // A report with only the launch, the process and the position.
  Report make_status(const Members& members);

 private:
  // Of all programs.
  struct HostClocks {
    double throttled = 0;
    os_detail::CpuTimes cpus{};
    double monitor_cpu = get_own_cpu_seconds();
  };

  void read_identity();
  void find_rank();
  static HostClocks read_host_clocks();
  void add_host_clocks(Reading& reading) const;
  region_detail::TickScale get_end() const;
  Reading read(const Members& members, const region_detail::TickScale& end,
               region_detail::ReportTrigger trigger);
  void add_placement(Report& report) const;
  records_detail::RankPosition find_rank_position(const Members& members,
                                                  const region_detail::TickScale& end) const;

  Sampling sampling_;
  CpuSet cpus_;
  bool is_command_;
  std::vector<std::string> arguments_;
  // The host's, at the last two calls of observe. Only a kill since the earlier can be of this
  // rank.
  double oom_kill_count_ = read_oom_kill_count();
  double latest_oom_kill_count_ = oom_kill_count_;
  HostClocks clocks_at_start_;
  std::optional<HostClocks> clocks_at_end_;
  std::optional<double> main_start_seconds_;
  std::optional<double> main_end_seconds_;
  std::optional<double> end_seconds_;
  ExitStatus exit_status_;
  char last_state_ = 'R';
  double available_bytes_ = 0;
  MemoryHistory memory_history_;
  std::vector<ThreadPlace> places_;
  std::optional<Process> audited_;
  std::vector<double> peaks_;
  double flops_at_last_peak_ = 0;
};

}  // namespace pintick::profiler
