#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <vector>

#include "pintick/catalogue/measurement.hpp"
#include "pintick/clock/monotonic_clock.hpp"
#include "pintick/measure/loop_measurements.hpp"
#include "pintick/measure/measurements.hpp"
#include "pintick/measure/scheduler.hpp"
#include "pintick/measure/stop.hpp"
#include "pintick/measure/sync.hpp"
#include "pintick/measure/warm_up.hpp"
#include "pintick/os/affinity/current_team.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/rules/measurement.hpp"
#include "pintick/rules/measurement/out_of_time.hpp"
#include "pintick/stats/host_results.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::measure_detail {

// A loop's bodies as the scheduler's points. Their times are per call.
class LoopMeasurements final : public Measurements {
 public:
  LoopMeasurements(const LoopTask& task, LoopCalls& calls)
      : task_(task),
        calls_(calls),
        batches_(task.points, task.options.batch.value_or(1)),
        requested_counts_(task.points, 1) {}

  // Also finds the point's batch. Returns the seconds that one sample of the point takes, with its
  // hooks.
  double warm_up(std::size_t point) {
    std::vector<double> target(1, task_.may_batch ? get_min_sample_seconds(calls_.clock()) : 0);
    if (task_.may_batch) agree(target);
    BatchSearch search(batches_[point], target[0]);
    const double start = now();
    WarmUpSample last;
    for (std::uint64_t taken = 0;
         !last.must_end && !(search.done() && is_warm(taken, last.elapsed, task_.options.warm_up));
         ++taken) {
      last = take_warm_up_sample(point, start);
      if (!last.must_end && !is_void(last.call)) search.add(last.call, last.wall);
      batches_[point] = search.batch();
    }
    return needs_rewarming() ? 2 * last.wall : last.wall;
  }

  std::uint64_t batch(std::size_t point) const { return batches_[point]; }
  bool requests_more(std::size_t point) const { return requested_counts_[point] > 0; }

  double sample(std::size_t point) override {
    if (needs_rewarming() && point != last_point_) sample_call_seconds(point);
    return sample_call_seconds(point);
  }

  // A point that has enough samples is still sampled with the others, and its Stop policy is not
  // asked again.
  std::uint64_t more(std::size_t point, const Progress& progress) override {
    constexpr double max_sample_count =
        1e18;  // Bounds an unbounded request to the range of uint64_t.
    if (requested_counts_[point] > 0) {
      requested_counts_[point] = static_cast<std::uint64_t>(
          std::clamp(calls_.more(point, progress), 0.0, max_sample_count));
    }
    return requested_counts_[point];
  }

  void agree(std::vector<double>& values) override { task_.sync.agree(values); }
  void average_over_ranks(std::vector<double>& values) override {
    task_.sync.average_over_ranks(values);
  }
  bool interrupted() override { return task_.options.interrupted && task_.options.interrupted(); }
  // A user's clock may run ahead of wall time.
  double now() override { return std::max(clock_detail::wall_seconds() - start_, timed_); }

 private:
  // In seconds, each the largest over the ranks.
  struct WarmUpSample {
    double call = 0;
    double wall = 0;     // Of the whole sample, with its hooks and synchronisation.
    double elapsed = 0;  // Of the point's warm-up.
    bool must_end = false;
  };

  WarmUpSample take_warm_up_sample(std::size_t point, double warm_up_start) {
    constexpr double max_warm_up_share = 0.5;  // The rest is kept for samples that count.
    const double start = now();
    const double call = sample_call_seconds(point);
    const double end = now();
    const double allowed = max_warm_up_share * task_.budget;
    // Slow points may have used it all, and a quick one after them must still find its batch.
    const bool used_share = end - warm_up_start >= allowed / static_cast<double>(task_.points);
    const bool must_end = (end >= allowed && (task_.points == 1 || used_share)) || interrupted();
    std::vector<double> values = {call, end - start, end - warm_up_start, must_end ? 1. : 0.};
    agree(values);
    return {values[0], values[1], values[2], values[3] > 0};
  }

  // In a sweep the other points have used the caches since a point's last turn.
  bool needs_rewarming() const {
    return task_.kind == LoopTask::Kind::sweep && task_.options.warm_up.value_or(1) > 0;
  }

  // Each body starts with a pinned team. Within one body's samples the team is renewed only once: a
  // body that shrinks it in every call would otherwise pay for ending the new workers each time.
  void renew_team(std::size_t point) {
    os_detail::TeamPins* const team = os_detail::current_team;
    if (team == nullptr) return;
    const bool has_lost_worker = team->has_lost_worker();
    // Workers end asynchronously, so after one loss the next is expected before it shows.
    team_size_varies_ = team_size_varies_ || has_lost_worker;
    if (point != last_point_) {
      if (team_size_varies_) team->renew();
    } else if (has_lost_worker && !has_renewed_within_body_) {
      has_renewed_within_body_ = true;
      team->renew();
    }
  }

  double sample_call_seconds(std::size_t point) {
    renew_team(point);
    last_point_ = point;
    task_.sync.select_point(point);
    const double seconds = calls_.sample(point, batches_[point]);
    if (is_void(seconds)) return void_sample;
    if (seconds > 0) timed_ += seconds;
    return seconds / static_cast<double>(batches_[point]);
  }

  const LoopTask& task_;
  LoopCalls& calls_;
  std::vector<std::uint64_t> batches_;
  std::vector<std::uint64_t> requested_counts_;
  std::size_t last_point_ = SIZE_MAX;
  bool team_size_varies_ = false;
  bool has_renewed_within_body_ = false;
  double start_ = clock_detail::wall_seconds();
  double timed_ = 0;
};

// Runs `step`, and tells the Sync policy if it throws.
template <class Step>
void abort_on_exception(NoSync& sync, Step step) {
  try {
    step();
  } catch (const std::exception& error) {
    sync.abort(error.what());
    throw;
  } catch (...) {
    sync.abort("an exception that is not a std::exception");
    throw;
  }
}

// Gathers the ranks' records of a result, and adds its findings.
inline void complete_result(std::size_t point, Result& result, const LoopTask& task,
                            LoopCalls& calls, bool is_out_of_time) {
  result.clock = calls.clock();
  result.ranks.front().evidence.optimised = task.optimised;
  task.sync.select_point(point);
  task.sync.collect(result);
  result.hosts = stats_detail::host_results(result.ranks);
  for (const Finding& finding : diagnose_measurement(result)) result.findings.push_back(finding);
  if (task.idle_sync) {
    result.findings.push_back(catalogue::IdlePolicy::note(
        "The Sync policy redefines none of NoSync's members, so it changed nothing.",
        "Mark its hooks `override`, so that the compiler checks their names, and check the "
        "spelling of sample."));
  }
  if ((is_out_of_time && !task.runs_to_budget) || result.time.samples == 0) {
    result.findings.push_back(rules_detail::make_out_of_time_finding(result, task.budget));
  }
}

PINTICK_INLINE Summary run_loop(const LoopTask& task, LoopCalls& calls, Result* results) {
  task.sync.begin();
  abort_on_exception(task.sync, [&] { calls.clock(); });

  const bool paired = task.kind == LoopTask::Kind::compare;
  LoopMeasurements bodies(task, calls);
  Scheduler scheduler(bodies, 0,
                      {paired ? Interleaving::pairs : Interleaving::whole_passes, task.budget,
                       task.options.reduction, task.options.evidence && task.sync.watches_process(),
                       task.single_process});
  abort_on_exception(task.sync, [&] {
    for (std::size_t point = 0; point < task.points; ++point) scheduler.add(bodies.warm_up(point));
    scheduler.run();
  });

  for (std::size_t point = 0; point < task.points; ++point) {
    Result& result = results[point];
    scheduler.fill(point, result);
    result.batch = bodies.batch(point);
    complete_result(point, result, task, calls,
                    scheduler.out_of_time() && bodies.requests_more(point));
  }
  return scheduler.ratio();
}

}  // namespace pintick::measure_detail
PINTICK_DETAIL_END_UNTIMED
