#pragma once

#include <algorithm>

#include "pintick/records/region.hpp"

namespace pintick {
namespace rules_detail {

// From the end of MPI_Init to the start of MPI_Finalize, or the whole run without MPI.
inline double get_main_phase_seconds(const RankProfile& rank) {
  return rank.seconds - rank.metrics.startup_seconds.value_or(0) -
         rank.metrics.shutdown_seconds.value_or(0);
}

// POP's factors, over the main phase. For MPI's two, all time outside MPI counts as useful.
inline Efficiency efficiency_of(const Profile& profile) {
  double outside = 0;
  double longest_outside = 0;
  double cores_outside = 0;
  double useful = 0;
  double main_phase_seconds = 0;
  bool has_mpi = false;
  bool has_teams = false;
  for (const RankProfile& rank : profile.ranks) {
    main_phase_seconds = std::max(main_phase_seconds, get_main_phase_seconds(rank));
    const double own = get_main_phase_seconds(rank) - rank.mpi_seconds.value_or(0);
    const double on_cores = own * rank.metrics.cores.value_or(1);
    outside += own;
    longest_outside = std::max(longest_outside, own);
    cores_outside += on_cores;
    useful += std::min(on_cores, rank.metrics.useful_seconds.value_or(on_cores));
    has_mpi = has_mpi || rank.mpi_seconds;
    has_teams = has_teams || rank.metrics.threads.has_value();
  }
  Efficiency factors;
  if (!(longest_outside > 0) || (!has_mpi && !has_teams)) return factors;
  if (has_mpi) {
    factors.load_balance = outside / static_cast<double>(profile.ranks.size()) / longest_outside;
    factors.communication = std::min(1.0, longest_outside / main_phase_seconds);
  }
  if (profile.startup_seconds)
    factors.main_phase = std::min(1.0, main_phase_seconds / profile.run.seconds.max);
  if (has_teams) factors.openmp = useful / cores_outside;
  factors.parallel = factors.load_balance.value_or(1) * factors.communication.value_or(1) *
                     factors.openmp.value_or(1) * factors.main_phase.value_or(1);
  return factors;
}

}  // namespace rules_detail
}  // namespace pintick
