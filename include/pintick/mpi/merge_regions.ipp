#pragma once

#include <algorithm>

#include "pintick/base/error.hpp"
#include "pintick/mpi/global_clock.hpp"
#include "pintick/mpi/merge_regions.hpp"
#include "pintick/mpi/tree_merge.hpp"
#include "pintick/os/launch/launcher.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::mpi_detail {

PINTICK_INLINE region_detail::Tally merge_tallies(MPI_Comm comm, region_detail::Tally own) {
  region_detail::TallyBuilder merged;  // Under 1 GiB, by max_merged_regions.
  merged.merge(own);
  own = {};
  merge_up_tree(comm, merged.tally, [&](const region_detail::Tally& more) { merged.merge(more); });
  return std::move(merged.tally);
}

PINTICK_INLINE region_detail::Registry& running_registry() {
  region_detail::Registry* registry = pintick_detail_registry();
  if (registry == nullptr) throw Error("the region runtime could not start; free some memory");
  return *registry;
}

PINTICK_INLINE void record_world(region_detail::Registry& registry) {
  MPI_Comm parent = MPI_COMM_NULL;
  MPI_Comm_get_parent(&parent);
  if (parent != MPI_COMM_NULL) registry.spawned.set(true);
  registry.rank.set(mpi::rank(MPI_COMM_WORLD));
  registry.ranks.set(mpi::size(MPI_COMM_WORLD));
}

PINTICK_INLINE std::string group_suffix(MPI_Comm comm) {
  if (running_registry().spawned.get())
    return region_detail::make_process_suffix(running_registry());
  // Another MPI's launcher makes every process a world of one.
  const bool lone = mpi::size(MPI_COMM_WORLD) == 1 && launch().size > 1;
  const int first = lone ? launch().rank : mpi::rank(MPI_COMM_WORLD);
  const bool part = lone || mpi::size(comm) < mpi::size(MPI_COMM_WORLD);
  return part && first > 0 ? ".rank" + std::to_string(first) : "";
}

PINTICK_INLINE Findings merge_trace(MPI_Comm comm, report_detail::RankTrace own,
                                    double run_seconds) {
  // Drift is carried back over the whole run, so a longer run measures it for longer.
  const mpi::GlobalClock<> clock(comm, {}, std::clamp(run_seconds / 100, 0.05, 2.0));
  for (report_detail::TraceEvent& event : own.events) {
    event.start = clock.to_global(event.start);
    event.end = clock.to_global(event.end);
  }
  const std::vector<report_detail::RankTrace> ranks = mpi::gather(comm, own);
  return ranks.empty() ? Findings{}
                       : region_detail::write_trace(running_registry(), ranks, group_suffix(comm));
}

}  // namespace pintick::mpi_detail
PINTICK_DETAIL_END_UNTIMED
