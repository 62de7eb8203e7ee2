#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "pintick/base/error.hpp"
#include "pintick/measure/scheduler.hpp"
#include "pintick/measure/stop.hpp"
#include "pintick/os/procfs/proc.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick {

PINTICK_INLINE Scheduler::Scheduler(Measurements& measurements, std::size_t points,
                                    const SchedulerOptions& options)
    : measurements_(measurements), options_(options), start_(measurements.now()) {
  if (options_.evidence) first_wait_ = os_detail::own_wait_seconds();
  for (std::size_t i = 0; i < points; ++i) add();
}

PINTICK_INLINE std::size_t Scheduler::add(double expected_seconds) {
  points_.emplace_back();
  points_.back().cost = expected_seconds;
  return points_.size() - 1;
}

PINTICK_INLINE void Scheduler::record(std::size_t point, double seconds) {
  count_sample(points_[point], seconds, seconds);
  points_[point].summary = points_[point].reduced.summary();
}

PINTICK_INLINE void Scheduler::run(double share) {
  if (is_paired() && points_.size() != 2) throw Error("interleaving in pairs needs two points");
  if (options_.evidence && !watch_) watch_.emplace();
  std::vector<double> elapsed_seconds(1, elapsed());
  measurements_.agree(elapsed_seconds);
  seconds_ = elapsed_seconds[0];
  for (Schedule schedule = plan_round(share); !schedule.empty(); schedule = plan_round(share)) {
    take_round(schedule);
  }
  placement_.clear();
  if (watch_) evidence_ = watch_->finish(placement_);
}

PINTICK_INLINE Result Scheduler::result(std::size_t point) const {
  Result result;
  fill(point, result);
  return result;
}

PINTICK_INLINE void Scheduler::fill(std::size_t point, Result& result) const {
  const PointState& state = points_[point];
  result.time = state.summary;
  result.voided = state.attempts - state.summary.samples;
  result.ranks = std::vector<RankResult>(1);
  result.ranks[0] = {0, os_detail::host_name(), state.local.summary(), evidence_};
  result.placement = std::vector<ThreadPlace>(placement_);
  for (ThreadPlace& place : result.placement) place.host = result.ranks[0].host;
}

PINTICK_INLINE Scheduler::Schedule Scheduler::plan_round(double share) {
  double passes = 0;
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const Progress progress{is_paired() ? ratio_ : points_[i].summary, seconds_, suspect_};
    points_[i].more = is_paired() && i > 0 ? points_[0].more
                                           : static_cast<double>(measurements_.more(i, progress));
    if (options_.budget >= base_detail::unbounded &&
        points_[i].consecutive_voids >= max_consecutive_voids)
      points_[i].more = 0;
    if (options_.interleaving == Interleaving::as_wanted) limit_to_budget(points_[i]);
    passes = std::max(passes, points_[i].planned());
  }
  measurements_.show_progress(get_progress());
  const double last_pass = share < 1 ? share * passes : base_detail::unbounded;
  return options_.interleaving == Interleaving::as_wanted ? plan_one_sample(passes, last_pass)
                                                          : plan_whole_passes(last_pass);
}

PINTICK_INLINE void Scheduler::limit_to_budget(PointState& point) const {
  const double seconds_left = std::max(options_.budget - seconds_, point.cost);
  if (point.more * point.cost > seconds_left) point.more = std::ceil(seconds_left / point.cost);
}

PINTICK_INLINE Scheduler::Schedule Scheduler::plan_one_sample(double passes, double last_pass) {
  const bool requested = get_min_requested_count() > 0;
  agree_on_passes(0, requested && elapsed() > options_.budget);
  while (requested && !interrupted_ && !out_of_time_) {
    if (next_in_pass_ == order_.size()) {
      if (static_cast<double>(passes_begun_) > last_pass) break;
      begin_pass();
    }
    const std::size_t point_index = order_[next_in_pass_++];
    const PointState& point = points_[point_index];
    // It is due if it has had a smaller share of its samples than the run has had of its passes.
    const bool is_due = static_cast<double>(point.attempts) * passes <
                        static_cast<double>(passes_begun_) * point.planned();
    if (point.more > 0 && is_due) return Schedule(1, point_index);
  }
  return {};
}

PINTICK_INLINE Scheduler::Schedule Scheduler::plan_whole_passes(double last_pass) {
  const auto completed = static_cast<double>(passes_begun_);
  double pass_seconds = 0;
  for (const PointState& point : points_) pass_seconds += point.cost;
  const double growth = std::max(pass_seconds > 0 ? passes_in_first_round : 1, completed);
  pass_seconds = std::max(pass_seconds, 1e-9);
  // Clamped before the division, which would overflow without a budget.
  const double seconds_left = std::min(options_.budget - seconds_, 2 * pass_seconds + 1);
  const double budgeted_passes =
      std::max(std::floor(seconds_left / pass_seconds), completed > 0 ? 0. : 1.);
  const double requested =
      std::min(get_min_requested_count(), std::floor(last_pass) + 1 - completed);
  double passes =
      agree_on_passes(std::min({requested, budgeted_passes, growth, max_passes_per_round,
                                std::ceil(max_round_seconds / pass_seconds)}),
                      requested >= 1 && budgeted_passes < 1);
  if (interrupted_) passes = std::min(passes, completed > 0 ? 0. : 1.);

  Schedule schedule;
  for (; passes >= 1; --passes) {
    begin_pass();
    for (const std::size_t point_index : order_) schedule.push_back(point_index);
  }
  return schedule;
}

PINTICK_INLINE double Scheduler::agree_on_passes(double proposed, bool budget_is_spent) {
  std::vector<double> values = {-proposed, measurements_.interrupted() ? 1. : 0.,
                                budget_is_spent ? 1. : 0.};
  measurements_.agree(values);
  interrupted_ = values[1] > 0;
  out_of_time_ = values[2] > 0 && !interrupted_;
  return -values[0];
}

PINTICK_INLINE void Scheduler::begin_pass() {
  order_.clear();
  for (std::size_t i = 0; i < points_.size(); ++i) order_.push_back(i);
  if (!is_paired()) {
    random_.shuffle(order_);
  } else if (passes_begun_ % 2 == 1) {
    // Neither always runs on caches that the other has warmed or evicted.
    std::swap(order_[0], order_[1]);
  }
  next_in_pass_ = 0;
  ++passes_begun_;
}

PINTICK_INLINE void Scheduler::take_round(const Schedule& schedule) {
  const double start = elapsed();
  std::vector<double> local;
  local.reserve(schedule.size());
  for (const std::size_t point_index : schedule) {
    const double seconds = measurements_.sample(point_index);
    // Also for a NaN, which would not survive the search for the slowest rank.
    local.push_back(measure_detail::is_void(seconds) ? void_sample : seconds);
    const bool pass_ends = local.size() % points_.size() == 0;
    if (options_.single_process && pass_ends && elapsed() > options_.budget) break;
  }
  const double round_seconds = elapsed() - start;
  const std::size_t sample_count = local.size();
  const bool waited = options_.evidence &&
                      os_detail::own_wait_seconds() - first_wait_ > suspect_wait_share * elapsed();

  std::vector<double> reduced = local;
  for (const double value : {elapsed(), round_seconds, waited ? 1. : 0.}) reduced.push_back(value);
  measurements_.agree(reduced);
  seconds_ = reduced[sample_count];
  suspect_ = reduced[sample_count + 2] > 0;
  if (options_.reduction == Reduction::mean_of_ranks) replace_by_means(local, reduced);
  if (is_paired()) count_ratios(schedule, sample_count, reduced);
  for (std::size_t i = 0; i < sample_count; ++i) {
    count_sample(points_[schedule[i]], local[i], reduced[i]);
    points_[schedule[i]].cost = reduced[sample_count + 1] / static_cast<double>(sample_count);
  }
  // The first pass names every point that the round has sampled.
  for (std::size_t i = 0; i < std::min(sample_count, points_.size()); ++i) {
    points_[schedule[i]].summary = points_[schedule[i]].reduced.summary();
  }
}

PINTICK_INLINE void Scheduler::replace_by_means(const std::vector<double>& local,
                                                std::vector<double>& slowest) {
  std::vector<double> means = local;
  for (double& value : means) value = measure_detail::is_void(value) ? 0 : value;
  measurements_.average_over_ranks(means);
  for (std::size_t i = 0; i < means.size(); ++i) {
    if (!measure_detail::is_void(slowest[i])) slowest[i] = means[i];
  }
}

PINTICK_INLINE void Scheduler::count_ratios(const Schedule& schedule, std::size_t sample_count,
                                            std::vector<double>& reduced) {
  // Keeps a clock too coarse to see either body from giving 0 / 0.
  constexpr double min_seconds = 1e-15;
  for (std::size_t i = 0; i < sample_count; i += 2) {
    double& first = reduced[i + schedule[i]];
    double& second = reduced[i + 1 - schedule[i]];
    if (measure_detail::is_void(first) || measure_detail::is_void(second)) {
      first = second = void_sample;
    } else {
      ratios_.add(std::max(second, min_seconds) / std::max(first, min_seconds));
    }
  }
  ratio_ = ratios_.summary();
}

PINTICK_INLINE void Scheduler::count_sample(PointState& point, double local, double reduced) {
  ++point.attempts;
  ++point.consecutive_voids;
  if (measure_detail::is_void(reduced)) return;
  point.consecutive_voids = 0;
  point.local.add(local);
  point.reduced.add(reduced);
}

PINTICK_INLINE double Scheduler::get_min_requested_count() const {
  double min_count = 0;
  for (const PointState& point : points_) {
    if (point.more > 0 && (min_count == 0 || point.more < min_count)) min_count = point.more;
  }
  return min_count;
}

PINTICK_INLINE double Scheduler::get_progress() const {
  double max_cost = 1e-9;
  for (const PointState& point : points_) max_cost = std::max(max_cost, point.cost);
  double completed = 0;
  double left = 0;
  for (const PointState& point : points_) {
    const double cost = point.cost > 0 ? point.cost : max_cost;
    completed += cost * static_cast<double>(point.attempts);
    left += cost * point.more;
  }
  if (left <= 0 || seconds_ >= options_.budget) return 1;
  return std::max(completed / (completed + left), seconds_ / options_.budget);
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
