#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <utility>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/mpi/collective.hpp"
#include "pintick/mpi/communicator.hpp"
#include "pintick/mpi/last_collective.hpp"
#include "pintick/os/launch/launch_record.hpp"
#include "pintick/os/procfs/shared_memory.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/region.hpp"
#include "pintick/records/report.hpp"
#include "pintick/region.h"
#include "pintick/region/output.hpp"
#include "pintick/region/read_trace.hpp"
#include "pintick/region/registry.hpp"
#include "pintick/region/snapshot.hpp"
#include "pintick/region/tally.hpp"
#include "pintick/region/thread_state_guard.hpp"
#include "pintick/region/to_report.hpp"
#include "pintick/report/comparison_text.hpp"
#include "pintick/report/output.hpp"
#include "pintick/report/trace.hpp"
#include "pintick/rules/profile/timer_faults.hpp"

namespace pintick::mpi_detail {

// The result is on rank 0, and has its siblings in the same order in every run.
region_detail::Tally merge_tallies(MPI_Comm comm, region_detail::Tally own);

region_detail::Registry& running_registry();

void record_world(region_detail::Registry& registry);

// Groups and worlds that report apart must not write over each other.
std::string group_suffix(MPI_Comm comm);

// Puts the ranks' events on rank 0's clock, and writes them there.
Findings merge_trace(MPI_Comm comm, report_detail::RankTrace own, double run_seconds);

// `audit` is collective, and gives the placement and its findings on rank 0.
template <class Audit>
Report merge_regions(MPI_Comm parent, region_detail::ReportTrigger trigger, Audit&& audit) {
  const int rank = mpi::running() ? mpi::rank(parent) : 0;
  region_detail::Tally own;
  RankProfile usage;
  report_detail::RankTrace trace;
  bool tracing = false;
  // Before any message, which the profiler would count as the application's.
  mpi::agree(parent, [&] {
    region_detail::Registry& registry = running_registry();
    record_world(registry);
    const std::int64_t now = registry.clock.now();
    region_detail::RankSnapshot taken = region_detail::snapshot_rank(
        registry, rank, mpi::host_name(), trigger, now, registry.clock.seconds_per_tick());
    os_detail::SharedMemory memory;
    memory.look();
    memory.describe(taken.usage.peak_bytes, taken.usage.metrics);
    own = std::move(taken.tally);
    usage = std::move(taken.usage);
    tracing = registry.trace_events > 0 && registry.reporter.get() == nullptr;
    if (!tracing) return;
    trace = region_detail::read_trace(
        registry, rank, usage.host,
        rules_detail::max_trace_events / static_cast<std::size_t>(mpi::size(parent)));
  });
  const mpi::Communicator comm = mpi::Communicator::same_ranks(parent);
  // Rank 0 decides, in case the launcher gave the variable to some ranks only.
  const double traced_seconds = mpi::broadcast(comm, tracing ? own.entries[0].seconds.max : -1.0);
  trace.rank = rank;
  trace.host = usage.host;

  const region_detail::Tally merged = merge_tallies(comm, std::move(own));
  const std::vector<RankProfile> ranks = mpi::gather(comm, usage);
  Report report;
  mpi::agree(comm, [&] {
    if (rank == 0) report = region_detail::to_report(merged, ranks);
  });
  report.root = rank == 0;
  report.about.kind = records_detail::ReportKind::regions;
  report.about.title = records_detail::get_default_title(records_detail::ReportKind::regions);
  report.about.set("clock", running_registry().clock.name());
  try {
    Report placed = audit(static_cast<MPI_Comm>(comm));
    report.placement = std::move(placed.placement);
    report.layouts = std::move(placed.layouts);
    report.processes = std::move(placed.processes);
    report.add(placed.findings);
    if (traced_seconds >= 0) report.add(merge_trace(comm, std::move(trace), traced_seconds));
  } catch (const mpi::AgreedError& error) {
    if (rank == 0)
      region_detail::log_error(std::string("the report lacks its placement or trace: ") +
                               error.what());
  }
  if (report.root) report.launch = launch_record(report);
  return report;
}

// The other ranks wait for it, and MPI_Finalize may come next.
template <class Deliver>
void on_root_alone(MPI_Comm comm, Deliver deliver) {
  mpi::agree(comm, [&] {
    if (mpi::rank(comm) == 0) deliver();
  });
  if (mpi::size(comm) > 1) mpi::pause_before_finalize();
}

// Calls the collective `report()`. A failure leaves each rank to report alone at exit. Returns
// whether all went well.
template <class MergeAndDeliver>
bool merge_guarded(MPI_Comm comm, MergeAndDeliver report) {
  const region_detail::ThreadStateGuard guard;
  try {
    report();
    return true;
  } catch (const std::exception& error) {
    if (!mpi::running() || mpi::rank(comm) == 0)
      region_detail::log_error(std::string("no merged report: ") + error.what());
    return false;
  }
}

template <class Audit>
bool report_merged_regions(MPI_Comm comm, region_detail::ReportTrigger occasion, Audit&& audit) {
  return merge_guarded(comm, [&] {
    const region_detail::Registry* registry = pintick_detail_registry();
    const bool is_replaced_by_profile = registry != nullptr &&
                                        registry->reporter.get() != nullptr && mpi::running() &&
                                        mpi::size(comm) == mpi::size(MPI_COMM_WORLD);
    const auto merge_and_write = [&] {
      const Report report = merge_regions(comm, occasion, audit);
      running_registry().reported.set(true);
      on_root_alone(comm, [&] {
        if (!is_replaced_by_profile)
          region_detail::write_region_report(running_registry(), report, group_suffix(comm));
      });
    };
    if (!is_replaced_by_profile) return merge_and_write();
    // A profiled rank takes part too, since it cannot know whether the others are profiled. These
    // MPI calls must not pass for the program's.
    PINTICK_REGION("pintick");
    merge_and_write();
  });
}

}  // namespace pintick::mpi_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/mpi/merge_regions.ipp"
#endif
