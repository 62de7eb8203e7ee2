#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/finite.hpp"
#include "pintick/kernels/comm/kernel.hpp"
#include "pintick/kernels/comm/sweep/knees.hpp"
#include "pintick/kernels/comm/sweep/options.hpp"
#include "pintick/kernels/comm/sweep/point.hpp"
#include "pintick/kernels/comm/sweep/sample.hpp"
#include "pintick/kernels/comm/sweep/sample_plan.hpp"
#include "pintick/measure/measurements.hpp"
#include "pintick/measure/scheduler.hpp"
#include "pintick/measure/stop.hpp"

namespace pintick::comm_detail {

// A sweep's sizes and groups as the scheduler's points. Only the root runs this. The other ranks
// take the samples that it asks for, so those outside a group send nothing while it is timed.
class SweepMeasurements final : private Measurements {
 public:
  using TakeSample = std::function<SampleTimes(const SampleRequest&)>;
  using ReadClock = std::function<double()>;

  SweepMeasurements(const mpi::KernelInfo& kernel, const mpi::SweepOptions& options, int groups,
                    TakeSample take_sample, ReadClock read_clock);

  SweepRecord run();

 private:
  double sample(std::size_t number) override;
  std::uint64_t more(std::size_t number, const Progress& /*progress*/) override {
    return static_cast<std::uint64_t>(plan_.samples_left(points_[number]));
  }
  bool interrupted() override { return interrupted_; }
  void show_progress(double share) override {
    if (options_.progress) options_.progress(share);
  }
  double now() override { return read_clock_(); }

  std::size_t count_requested_points() const {
    return options_.sizes.size() * static_cast<std::size_t>(groups_);
  }
  double time_limit() const { return options_.seconds.value_or(base_detail::unbounded); }
  bool must_stop() const { return interrupted_ || scheduler_.elapsed() > time_limit(); }

  double planned_seconds() const;

  SampleTimes take(SweepPoint& point, SampleRequest request);

  // Keeps what the scheduler does not, and returns the seconds that it does.
  double count(SweepPoint& point, const SampleTimes& times, int iterations) const;

  void count_trial(std::size_t number) {
    scheduler_.record(number, count(points_[number], points_[number].trial, 1));
  }

  // From the smallest size up, so that a size too slow for the limit is foreseen and not tried.
  void add_points();

  // A trial validates the point and shows what an iteration costs. Returns the point's number.
  std::size_t add_point(int group, std::size_t bytes);

  void take_trial(SweepPoint& point) {
    point.trial = take(point, {point.group, point.bytes, point.window, 0, 1, true, point.number});
  }

  // Of a window of one message and its acknowledgement.
  double one_message_cost(int group, std::size_t bytes);

  // Full windows of the largest sizes would take most of the sweep's time. If this returns true,
  // the point has a short window and has had its trial.
  bool try_short_window(SweepPoint& point);

  // Under a time limit a window is cut short, but never so short that its acknowledgement shows.
  int window_for(int group, std::size_t bytes);

  WindowTime window_time(std::size_t number) const;

  // Narrows the two deepest knees, while that adds less than a third to the sweep.
  void refine();

  void bisect(WindowTime below, WindowTime above, double allowed_seconds);

  mpi::KernelInfo kernel_;
  const mpi::SweepOptions& options_;
  int groups_;
  SamplePlan plan_;
  TakeSample take_sample_;
  ReadClock read_clock_;
  std::vector<SweepPoint> points_;
  bool interrupted_ = false;
  Scheduler scheduler_;  // Last, because it reads the clock as it is made.
};

}  // namespace pintick::comm_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/comm/sweep/measurements.ipp"
#endif
