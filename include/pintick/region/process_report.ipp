#pragma once

#include <cstdint>
#include <vector>

#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/launch/launch_record.hpp"
#include "pintick/os/launch/launcher.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/os/procfs/threads.hpp"
#include "pintick/records/thread_place.hpp"
#include "pintick/region/output.hpp"
#include "pintick/region/process_report.hpp"
#include "pintick/region/read_trace.hpp"
#include "pintick/region/snapshot.hpp"
#include "pintick/region/to_report.hpp"
#include "pintick/report/trace.hpp"
#include "pintick/rules/profile/timer_faults.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::region_detail {

// Weak, so that the runtime needs no MPI. It may be called even after MPI_Finalize.
[[gnu::weakref("MPI_Initialized")]] [[maybe_unused]] static int mpi_initialized(int* flag);
[[gnu::weakref("MPI_Finalized")]] [[maybe_unused]] static int mpi_finalized(int* flag);

struct JobRole {
  int rank = 0;
  std::string suffix;           // Keeps this process's files apart from the other ranks'.
  bool is_rank_of_job = false;  // The job has other ranks, and `rank` is unique among them.
};

inline JobRole get_job_role(const Registry& registry) {
  const auto as_rank = [](int rank, bool is_only_rank) {
    return JobRole{rank, is_only_rank ? "" : ".rank" + std::to_string(rank), !is_only_rank};
  };
  if (registry.spawned.get()) return {registry.rank.get(), make_process_suffix(registry)};
  if (registry.ranks.get() > 1) return as_rank(registry.rank.get(), false);
  const Launch launched = launch();
  if (!launched.launcher.empty())
    return as_rank(launched.rank, launched.size == 1 && launched.rank == 0);
  int started = 0;
  if (mpi_initialized != nullptr && registry.ranks.get() == 0) mpi_initialized(&started);
  if (started == 0) return {};
  return {0, make_process_suffix(registry)};
}

inline Report make_process_report(const Registry& registry, const RankSnapshot& own) {
  Report report = to_report(own.tally, {own.usage});
  report.about.kind = records_detail::ReportKind::regions;
  report.about.title = records_detail::get_default_title(records_detail::ReportKind::regions);
  report.about.set("clock", registry.clock.name());
  // Only the masks: the audit asks OpenMP and GPU drivers, which at exit may have shut down.
  report.placement = os_detail::threads_of("/proc/self", {registry.process});
  for (ThreadPlace& thread : report.placement) {
    thread.rank = own.usage.rank;
    thread.host = own.usage.host;
  }
  report.launch = launch_record(report);
  return report;
}

// In a job of several processes, the title ends with `partial_reason`.
inline void write_process_report(const Registry& registry, Report& report, const JobRole& role,
                                 const char* partial_reason) {
  if (role.is_rank_of_job) report.about.rank = role.rank;
  if (!role.suffix.empty()) {
    report.about.title += " of " + role.suffix.substr(1) + " alone" +
                          (*partial_reason != '\0' ? ". " : "") + partial_reason;
  }
  if (registry.trace_events > 0) {
    std::vector<report_detail::RankTrace> trace(1);
    trace[0] =
        read_trace(registry, role.rank, os_detail::host_name(), rules_detail::max_trace_events);
    report.add(write_trace(registry, trace, role.suffix));
  }
  write_region_report(registry, report, role.suffix);
}

// At a signal, or at an exit that leaves MPI running.
inline bool is_interrupted(ReportTrigger trigger) {
  if (trigger != ReportTrigger::exit) return trigger == ReportTrigger::interruption;
  if (mpi_initialized == nullptr || mpi_finalized == nullptr) return false;
  int started = 0;
  int ended = 0;
  mpi_initialized(&started);
  if (started != 0) mpi_finalized(&ended);
  return started != 0 && ended == 0;
}

PINTICK_INLINE void report_this_process(const Registry& registry, ReportTrigger trigger,
                                        const char* partial_reason) noexcept {
  if (const auto reporter = registry.reporter.get()) return reporter(trigger);
  const std::int64_t now = registry.clock.now();
  run_report_guarded(registry, [&] {
    const JobRole role = get_job_role(registry);
    Report report = make_process_report(
        registry, snapshot_rank(registry, role.rank, os_detail::host_name(), trigger, now,
                                registry.clock.seconds_per_tick()));
    if (is_interrupted(trigger)) report.about.unfinished = true;
    write_process_report(registry, report, role, partial_reason);
  });
}

}  // namespace pintick::region_detail
PINTICK_DETAIL_END_UNTIMED
