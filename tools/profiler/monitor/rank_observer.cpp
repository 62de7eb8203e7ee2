#include "monitor/rank_observer.hpp"

#include <algorithm>
#include <filesystem>

#include "monitor/clock.hpp"
#include "monitor/report/placement.hpp"
#include "monitor/report/position.hpp"
#include "monitor/report/rank_report.hpp"
#include "pintick/audit/inspect.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/pack.hpp"
#include "pintick/hwloc/machine.hpp"
#include "pintick/kernels/node/fma_peak.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/cgroup/cgroup.hpp"
#include "pintick/os/launch/environment.hpp"
#include "pintick/os/launch/launch_record.hpp"
#include "pintick/os/procfs/cpu_times.hpp"
#include "pintick/os/procfs/numa_pages.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/stats/summary.hpp"

namespace pintick::profiler {

using region_detail::TickScale;

RankObserver::RankObserver(FollowedProcess& own_process, Sampling sampling, bool is_command)
    : process(own_process),
      sampling_(sampling),
      cpus_(thread_cpus()),
      is_command_(is_command),
      clocks_at_start_(read_host_clocks()) {
  read_identity();
}

void RankObserver::await_exec(std::size_t word_count) {
  variables = os_detail::read_environment(0);
  arguments_.erase(arguments_.begin(), arguments_.end() - static_cast<std::ptrdiff_t>(std::min(
                                                              word_count, arguments_.size())));
  find_rank();
}

void RankObserver::read_identity() {
  const std::string proc_directory = os_detail::proc_directory(process.pid);
  // They are empty if the process has ended.
  if (Tags own = os_detail::read_environment(process.pid); !own.empty()) variables = std::move(own);
  if (auto own = os_detail::read_arguments(proc_directory); !own.empty())
    arguments_ = std::move(own);
  std::error_code error;
  if (directory.empty()) directory = std::filesystem::read_symlink(proc_directory + "/cwd", error);
  find_rank();
}

void RankObserver::find_rank() {
  launch = os_detail::parse_launch(variables);
  const MpiState* mpi = get_mpi();
  rank = mpi != nullptr && mpi->is_timed ? mpi->rank : launch.rank;
  rank_count = std::max(1, mpi != nullptr && mpi->is_timed ? mpi->rank_count : launch.size);
  process.pooled_rank_count = rank_count;
}

const MpiState* RankObserver::get_mpi() const {
  return process.attachment && process.attachment->segment.mpi.has_started.get()
             ? &process.attachment->segment.mpi
             : nullptr;
}

RankObserver::HostClocks RankObserver::read_host_clocks() {
  return {os_detail::Cgroup().throttling().seconds};
}

void RankObserver::add_host_clocks(Reading& reading) const {
  const HostClocks clocks = clocks_at_end_ ? *clocks_at_end_ : read_host_clocks();
  const auto sum_growth = [&](double (os_detail::CpuTimes::*get_time)(int) const,
                              const CpuSet& cpus) {
    double seconds = 0;
    for (const int cpu : cpus)
      seconds += (clocks.cpus.*get_time)(cpu) - (clocks_at_start_.cpus.*get_time)(cpu);
    return std::max(0.0, seconds);
  };
  const double cpu = reading.get_main_phase().cpu;
  const double busy = std::max(sum_growth(&os_detail::CpuTimes::busy, cpus_), cpu);
  reading.throttled = std::max(0.0, clocks.throttled - clocks_at_start_.throttled);
  if (busy > 0) reading.stolen = sum_growth(&os_detail::CpuTimes::stolen, cpus_) * cpu / busy;
  reading.monitor_cpu = clocks.monitor_cpu - clocks_at_start_.monitor_cpu;
  CpuSet thread_masks;
  for (const ThreadPlace& place : places_.empty() ? list_thread_places(process) : places_) {
    if (!place.idle) thread_masks = thread_masks | place.cpus;
  }
  reading.cpus_busy =
      sum_growth(&os_detail::CpuTimes::busy, thread_masks.empty() ? cpus_ : thread_masks);
}

void RankObserver::record_memory(const Members& members) {
  std::vector<int> pids;
  for (const FollowedProcess* member : members) {
    if (!member->has_ended()) pids.push_back(member->pid);
  }
  memory_history_.record(pids);
}

void RankObserver::start_main_phase(const Members& members) {
  read_identity();
  for (FollowedProcess* member : members) {
    member->totals.phases[startup_phase].add(std::exchange(member->totals.phases[main_phase], {}));
    member->phase = main_phase;
    for (auto& [task, thread] : member->threads) {
      for (auto& mask : thread.cpu_by_mask) mask.second = 0;
      thread.sleeping_stack = StackId::none;
      thread.asleep_at_cpu = -1;
      thread.uncharged_sleep = 0;
    }
  }
  clocks_at_start_ = read_host_clocks();
  main_start_seconds_ = get_seconds();
}

void RankObserver::end_main_phase(const Members& members) {
  main_end_seconds_ = get_seconds();
  clocks_at_end_ = read_host_clocks();
  audited_ = audit_detail::describe_process(process.pid, variables, thread_cpus(process.pid));
  os_detail::count_process_pages(process.pid, *audited_);
  for (FollowedProcess* member : members) member->phase = shutdown_phase;
}

void RankObserver::observe(const Members& members, bool with_events) {
  for (FollowedProcess* member : members) {
    if (member->has_ended()) continue;
    member->read_memory();
    if (member->attachment) member->attachment->read_regions(member->space, with_events);
  }
  if (process.has_ended()) return;
  oom_kill_count_ = std::exchange(latest_oom_kill_count_, read_oom_kill_count());
  if (main_end_seconds_) return;
  last_state_ = process.state;
  places_ = list_thread_places(process);
  available_bytes_ = available_memory_bytes();
}

// On the rank's own CPU and while it multiplies, so that the core has the same clock and
// neighbours. Another CPU may be cold, or the rank's hardware sibling, and then gives a third less.
void RankObserver::measure_peak(const Members& members) {
  constexpr double first_flops = 1e8;  // A few milliseconds of products.
  double flops = 0;
  int multiplying_pid = 0;
  for (const FollowedProcess* member : members) {
    for (const auto& product : member->totals.products) flops += product.second.shape.flops;
    if (member->attachment)
      member->attachment->segment.gemm.for_each([&](const auto&, const GemmTimes& times) {
        flops += times.flops.get();
        multiplying_pid = member->pid;
      });
  }
  if (flops < std::max(first_flops, 2 * flops_at_last_peak_)) return;
  flops_at_last_peak_ = flops;
  const CpuSet own_cpus = thread_cpus();
  if (multiplying_pid > 0) {
    const int cpu = os_detail::read_task_stat(os_detail::proc_directory(multiplying_pid)).last_cpu;
    if (cpu >= 0) os_detail::set_thread_cpus({cpu});
  }
  double best = 0;
  for (int burst = 0; burst < 3; ++burst) {
    const double start = get_seconds();
    const double burst_flops = node_detail::fma_burst(kernels::best_isa());
    best = std::max(best, burst_flops / (get_seconds() - start));
  }
  os_detail::set_thread_cpus(own_cpus);
  peaks_.push_back(best);
}

void RankObserver::end(const ExitStatus& status, double instant) {
  exit_status_ = status;
  end_seconds_ = instant;
  if (!clocks_at_end_) clocks_at_end_ = read_host_clocks();
}

TickScale RankObserver::get_end() const {
  TickScale end = take_tick_scale();
  if (!end_seconds_) return end;
  end.ticks -= static_cast<std::int64_t>((end.seconds - *end_seconds_) / end.seconds_per_tick);
  end.seconds = *end_seconds_;
  return end;
}

Reading RankObserver::read(const Members& members, const TickScale& end,
                           region_detail::ReportTrigger trigger) {
  Reading reading{rank, rank_count, os_detail::host_name()};
  reading.mpi_state = get_mpi();
  if (reading.is_mpi_timed()) reading.mpi = read_mpi_use(*process.attachment, process.space, end);
  reading.mpi.calls.is_on_one_host = is_on_one_host();
  for (FollowedProcess* member : members) {
    if (member->is_launcher && member != &process) continue;
    reading.totals.add(member->totals);
    if (member->attachment)
      add_segment_totals(*member->attachment, member->space,
                         member == &process ? reading.mpi : MpiUse{}, end, trigger, rank,
                         reading.totals);
  }
  reading.sampling = sampling_;
  // Never 0, since shares are divided by it.
  constexpr double min_seconds = 1e-6;
  const double main_start = std::max(main_start_seconds_.value_or(0), process.start_seconds);
  const double main_end =
      std::max(main_end_seconds_.value_or(end.seconds), main_start + min_seconds);
  reading.seconds = std::max(end.seconds, main_end) - process.start_seconds;
  reading.main_start_instant = main_start;
  if (main_start_seconds_) {
    reading.startup_seconds = main_start - process.start_seconds;
    reading.shutdown_seconds = std::max(0.0, end.seconds - main_end);
  }
  reading.cpu_count = static_cast<int>(cpus_.size());
  reading.peak_flops_per_second = stats_detail::lower_median(peaks_);
  reading.memory = process.memory;
  reading.available_bytes = available_bytes_ > 0 ? available_bytes_ : available_memory_bytes();
  reading.resident_bytes = memory_history_.list_resident_bytes(process.start_seconds, end.seconds);
  reading.growth_bytes_per_second = memory_history_.find_steady_growth(main_start, main_end);
  reading.address_space_left = memory_history_.get_address_space_left();
  reading.cache = read_last_level_cache(cpus_.front());
  reading.local_rank_count = launch.local_known ? std::max(1, launch.local_size) : 1;
  add_host_clocks(reading);
  return reading;
}

void RankObserver::add_placement(Report& report) const {
  const std::string host = os_detail::host_name();
  const std::vector<ThreadPlace> places = places_.empty() ? list_thread_places(process) : places_;
  const MpiState* mpi = get_mpi();
  if (!audited_ || mpi == nullptr) {
    for (ThreadPlace place : places) {
      place.rank = rank;
      place.host = host;
      report.placement.push_back(std::move(place));
    }
    return;
  }
  Process audited = *audited_;
  audited.world = rank_count;
  if (is_command_) audited.launch_mask = cpus_;
  audited.cpuset = audit_detail::probe_cpuset();
  if (mpi->gpu_byte_count.get() != 0)
    audited.gpus = base_detail::unpack<std::vector<Gpu>>(mpi->packed_gpus);
  audit_detail::add_process(report, std::move(audited), places, rank, host);
  // Loading the topology is slow where all of a host's ranks do it at once.
  if (launch.local_known && launch.local_rank != 0 && rank_count > 1) return;
  try {
    report.layouts = {this_machine(Devices::find).layout()};
  } catch (const Error&) {
    // The report then has the masks without a map.
  }
}

// Of a script or a pool, the process that works now, or else the latest.
records_detail::RankPosition RankObserver::find_rank_position(const Members& members,
                                                              const TickScale& end) const {
  FollowedProcess* chosen = &process;
  for (FollowedProcess* member : members) {
    if (get_mpi() == nullptr && !member->has_ended() && member->recent_cpu >= chosen->recent_cpu)
      chosen = member;
  }
  return find_position(*chosen, chosen->has_ended() ? last_state_ : chosen->state, rank, end);
}

RankPart RankObserver::make_part(const Members& members, bool with_trace) {
  using region_detail::ReportTrigger;
  const bool has_aborted = get_mpi() != nullptr && get_mpi()->has_aborted.get();
  measure_peak(members);
  const TickScale end = get_end();
  Reading reading =
      read(members, end,
           exit_status_.code && !has_aborted ? ReportTrigger::exit : ReportTrigger::interruption);
  RankPart part;
  part.report = make_rank_report(reading);
  Report& report = part.report;
  report.about.set("clock", get_region_clock().name());
  add_placement(report);
  report.launch = os_detail::make_launch_record(report, variables, arguments_);
  report.launch->ranks = std::max(report.launch->ranks, rank_count);
  report.about.unfinished = true;
  if (has_ended())
    describe_ending({exit_status_, get_mpi(), main_end_seconds_.has_value(),
                     read_oom_kill_count() > oom_kill_count_, variables},
                    report);
  report.profile->positions = {report.about.unfinished
                                   ? find_rank_position(members, end)
                                   : records_detail::RankPosition{{rank}, "", "exited"}};
  part.calls = std::move(reading.mpi.calls);
  part.min_durations = list_min_durations(part.calls);
  if (with_trace && process.attachment)
    part.trace =
        read_rank_trace(*process.attachment, end,
                        rules_detail::max_trace_events / static_cast<std::size_t>(rank_count));
  part.trace.rank = rank;
  part.trace.host = reading.host;
  return part;
}

Report RankObserver::make_status(const Members& members) {
  Report status;
  status.launch = os_detail::make_launch_record(status, variables, arguments_);
  status.launch->ranks = rank_count;
  status.processes.push_back({rank, os_detail::host_name(), process.pid});
  status.profile.emplace().positions = {has_ended()
                                            ? records_detail::RankPosition{{rank}, "", "exited"}
                                            : find_rank_position(members, take_tick_scale())};
  return status;
}

}  // namespace pintick::profiler
