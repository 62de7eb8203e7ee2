#pragma once

#include <sched.h>

#include <algorithm>

#include "pintick/base/finite.hpp"
#include "pintick/mpi/collective.hpp"
#include "pintick/mpi/global_start.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/rules/measurement/last_arrival.hpp"

namespace pintick::mpi {

PINTICK_INLINE GlobalStart::GlobalStart(MPI_Comm comm, std::optional<double> tolerance)
    : Barrier(comm), clock_(comm), synchronised_(clock_.now()) {
  const ClockInfo& info = clock_.info();
  std::vector<double> agreed = {tolerance.value_or(10 * info.cost + 2 * info.resolution),
                                synchronised_};
  agree(agreed);
  if (base_detail::is_nan(agreed[0]) || agreed[0] < 0)
    throw AgreedError("the tolerance for a late start must not be negative");
  tolerance_ = agreed[0];
  created_ = synchronised_ = agreed[1];
  // Finds how far ahead the instant must lie.
  for (int round = 0; round < calibration_rounds; ++round) sample([] { return 0.0; });
}

PINTICK_INLINE void GlobalStart::begin() {
  tallies_.assign(1, {});
  point_ = 0;
  round_ended_ = clock_.now();
}

PINTICK_INLINE void GlobalStart::select_point(std::size_t point) {
  if (point >= tallies_.size()) tallies_.resize(point + 1);
  point_ = point;
}

PINTICK_INLINE void GlobalStart::collect(Result& result) {
  RankResult& local = result.ranks.front();
  local.last_arrivals = tally().last_arrivals;
  local.late_starts = tally().late_starts;
  local.early_seconds = tally().early.summary().median;
  Barrier::collect(result);

  std::vector<double> error = {tally().clock_error};
  agree(error);
  const Summary skew = tally().skew.summary();
  result.metrics.start_skew_seconds = skew.median;
  result.metrics.set("worst_start_skew_seconds", skew.max);
  result.metrics.set("clock_error_seconds", error[0]);
  if (!result.root) return;
  const double uncertainty = std::max(2 * error[0], skew.p99);
  for (const Finding& finding : rules_detail::diagnose_last_arrival(result, uncertainty)) {
    result.findings.push_back(finding);
  }
}

PINTICK_INLINE double GlobalStart::agree_on_now() {
  double latest = clock_.now();
  MPI_Allreduce(MPI_IN_PLACE, &latest, 1, MPI_DOUBLE, MPI_MAX, comm());
  // The longer drift has been watched, the longer it can be trusted.
  const double trusted = std::clamp(synchronised_ - created_, 0.05, 1.0);
  if (clock_.clocks() == 1 || latest < synchronised_ + trusted) return latest;
  clock_.synchronise();
  synchronised_ = clock_.now();
  MPI_Allreduce(MPI_IN_PLACE, &synchronised_, 1, MPI_DOUBLE, MPI_MAX, comm());
  return synchronised_;
}

PINTICK_INLINE double GlobalStart::wait_for(double instant) const {
  double now = clock_.now();
  for (; now < instant; now = clock_.now()) {
    // A rank that shares this core may not have heard of the instant yet.
    if (instant - now > 20e-6) sched_yield();
  }
  return now;
}

PINTICK_INLINE bool GlobalStart::close_round(double lateness, double arrival, double needed_lead) {
  const int this_rank = rank(comm());
  struct {
    double value;
    int rank;
  } maxima[] = {{lateness, this_rank},
                {-lateness, this_rank},
                {arrival, this_rank},
                {needed_lead, this_rank}};
  MPI_Allreduce(MPI_IN_PLACE, maxima, 4, MPI_DOUBLE_INT, MPI_MAXLOC, comm());
  const auto& [latest_start, earliest_start, last_arrival, lead] = maxima;

  // Rises quickly and falls slowly, so that one delay neither voids more samples nor slows many.
  lead_ = std::clamp(1.5 * lead.value + min_lead_seconds, 0.97 * lead_, 4 * lead_);
  const bool on_time = latest_start.value <= tolerance_;
  if (on_time) tally().skew.add(latest_start.value + earliest_start.value);
  if (lateness > tolerance_) ++tally().late_starts;
  if (last_arrival.rank == this_rank) ++tally().last_arrivals;
  tally().early.add(last_arrival.value - arrival);
  tally().clock_error = std::max(tally().clock_error, clock_.error());
  round_ended_ = clock_.now();
  return on_time;
}

}  // namespace pintick::mpi
