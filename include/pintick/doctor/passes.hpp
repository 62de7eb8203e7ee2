#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/doctor/allocation.hpp"
#include "pintick/measure/measurements.hpp"
#include "pintick/measure/scheduler.hpp"
#include "pintick/measure/stop.hpp"

namespace pintick::doctor_detail {

// Has the scheduler interleave a survey's measurements on the ranks of `group`. `measure(point)` is
// collective and keeps its own figures, since a survey compares hosts instead of reducing them.
class Passes : private Measurements {
 public:
  Passes(const Allocation& job, const Group& group, std::size_t points, Interleaving interleaving,
         std::function<void(std::size_t point)> measure);
  Passes(const Passes&) = delete;
  Passes& operator=(const Passes&) = delete;

  // Measures every point `count` more times. False on all ranks if any was interrupted. Collective.
  bool take(std::uint64_t count);

 private:
  static SchedulerOptions make_scheduler_options(Interleaving interleaving);

  double sample(std::size_t point) override;
  std::uint64_t more(std::size_t point, const Progress& /*progress*/) override {
    return requested_count_ - sample_counts_[point];
  }
  void agree(std::vector<double>& values) override {
    group_.reduce(values, group_detail::Operator::max);
  }
  bool interrupted() override { return job_.interrupted(); }

  const Allocation& job_;
  const Group& group_;
  std::function<void(std::size_t)> measure_;
  std::uint64_t requested_count_ = 0;
  std::vector<std::uint64_t> sample_counts_;
  Scheduler scheduler_;
};

}  // namespace pintick::doctor_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/doctor/passes.ipp"
#endif
