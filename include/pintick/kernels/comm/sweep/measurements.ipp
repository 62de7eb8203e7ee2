#pragma once

#include <algorithm>
#include <tuple>
#include <utility>

#include "pintick/kernels/comm/sweep/measurements.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::comm_detail {

PINTICK_INLINE SweepMeasurements::SweepMeasurements(const mpi::KernelInfo& kernel,
                                                    const mpi::SweepOptions& options, int groups,
                                                    TakeSample take_sample, ReadClock read_clock)
    : kernel_(kernel),
      options_(options),
      groups_(groups),
      plan_(kernel, options, count_requested_points()),
      take_sample_(std::move(take_sample)),
      read_clock_(std::move(read_clock)),
      // Each rank gathers its own evidence.
      scheduler_(*this, 0, {Interleaving::as_wanted, time_limit(), {}, false, true}) {}

PINTICK_INLINE SweepRecord SweepMeasurements::run() {
  add_points();
  const std::size_t left_out = count_requested_points() - points_.size();
  // Half-way, so that the new sizes are interleaved with their neighbours like any other.
  if (options_.refine && groups_ == 1) {
    scheduler_.run(0.5);
    if (!must_stop()) refine();
  }
  scheduler_.run();

  for (std::size_t i = 0; i < points_.size(); ++i) {
    if (points_[i].samples == 0) count_trial(i);
    points_[i].result = scheduler_.result(i);
  }
  std::sort(points_.begin(), points_.end(), [](const SweepPoint& a, const SweepPoint& b) {
    return std::tie(a.group, a.bytes) < std::tie(b.group, b.bytes);
  });
  return {std::move(points_), left_out, interrupted_};
}

PINTICK_INLINE double SweepMeasurements::sample(std::size_t number) {
  SweepPoint& point = points_[number];
  const SampleRequest request = plan_.next_sample(point);
  return count(point, take(point, request), request.iterations);
}

PINTICK_INLINE double SweepMeasurements::planned_seconds() const {
  double total = 0;
  for (const SweepPoint& point : points_) total += plan_.planned_seconds(point);
  return total;
}

PINTICK_INLINE SampleTimes SweepMeasurements::take(SweepPoint& point, SampleRequest request) {
  constexpr double min_cost = 1e-8;  // For clocks too coarse to see one iteration.
  request.test_calls = options_.test_calls;
  const SampleTimes times = take_sample_(request);
  if (request.iterations > 0) point.cost = std::min(point.cost, std::max(times.cost, min_cost));
  point.invalid_rank = std::max(point.invalid_rank, times.invalid_rank);
  interrupted_ = interrupted_ || times.interrupted;
  return times;
}

PINTICK_INLINE double SweepMeasurements::count(SweepPoint& point, const SampleTimes& times,
                                               int iterations) const {
  ++point.samples;
  point.iterations += iterations;
  point.fastest_rank.add(times.fastest_rank);
  point.slowest_rank.add(times.slowest_rank);
  if (kernel_.nonblocking) point.overlap.add(times);
  return times.seconds;
}

PINTICK_INLINE void SweepMeasurements::add_points() {
  double last_size_cost = 0;
  for (const std::size_t bytes : options_.sizes) {
    const double before = planned_seconds();
    if (before + 2 * last_size_cost > time_limit()) return;
    for (int group = 0; group < groups_; ++group) {
      if (!points_.empty() && must_stop()) return;
      add_point(group, bytes);
      show_progress(0);
    }
    last_size_cost = planned_seconds() - before;
  }
}

PINTICK_INLINE std::size_t SweepMeasurements::add_point(int group, std::size_t bytes) {
  SweepPoint point{static_cast<int>(points_.size()), group, bytes, window_for(group, bytes)};
  if (!try_short_window(point)) take_trial(point);
  for (int left = options_.warmup.value_or(0); left > 0 && !must_stop();) {
    const int part = SamplePlan::limit_iterations(point, left);
    take(point, {group, bytes, point.window, part, 0});
    left -= part;
  }
  points_.push_back(point);
  const std::size_t number = scheduler_.add(plan_.sample_cost(point));
  if (plan_.warms_itself(point) && !options_.warmup && !options_.iterations) count_trial(number);
  return number;
}

PINTICK_INLINE double SweepMeasurements::one_message_cost(int group, std::size_t bytes) {
  SweepPoint probe;
  return take(probe, {group, bytes, 1, options_.warmup == 0 ? 0 : 1, 1}).cost;
}

PINTICK_INLINE bool SweepMeasurements::try_short_window(SweepPoint& point) {
  constexpr std::size_t min_bytes = 512 << 10;  // Eight of these keep a link full.
  constexpr int messages = 8;
  // A window's handshake and acknowledgement take two round trips, and so 1% of this.
  constexpr double min_round_trips = 200;
  // A short window needs another before it, to warm the caches.
  if (!options_.short_windows || options_.seconds || options_.warmup == 0) return false;
  if (point.bytes < min_bytes || point.window <= 2 * messages) return false;
  // Twice, so that one interrupt does not make the peer seem distant.
  const double round_trip =
      std::min(one_message_cost(point.group, 0), one_message_cost(point.group, 0));
  SweepPoint tried = point;
  tried.window = messages;
  tried.shortened = true;
  take_trial(tried);
  point.invalid_rank = tried.invalid_rank;
  if (tried.cost < min_round_trips * round_trip) return false;
  // Again, because cold buffers or one stall can make a first window seem long enough.
  take(tried, {point.group, point.bytes, messages, 0, 1});
  if (tried.cost < min_round_trips * round_trip) return false;
  point = tried;
  return true;
}

PINTICK_INLINE int SweepMeasurements::window_for(int group, std::size_t bytes) {
  if (!kernel_.windowed()) return 1;
  if (!options_.seconds) return options_.window;
  const double allowed = std::max(2 * plan_.sample_seconds(), 100 * one_message_cost(group, 0));
  const double messages =
      std::min<double>(options_.window, allowed / one_message_cost(group, bytes));
  return std::max(1, static_cast<int>(messages));
}

PINTICK_INLINE WindowTime SweepMeasurements::window_time(std::size_t number) const {
  return {points_[number].bytes, points_[number].window, scheduler_.time(number)};
}

PINTICK_INLINE void SweepMeasurements::refine() {
  const double allowed = std::min(planned_seconds() * 4 / 3, time_limit() * 0.8);
  std::vector<WindowTime> sizes;
  sizes.reserve(points_.size());
  for (std::size_t i = 0; i < points_.size(); ++i) sizes.push_back(window_time(i));
  std::vector<std::size_t> knees = find_knees(sizes);
  knees.resize(std::min<std::size_t>(knees.size(), 2));
  for (const std::size_t knee : knees) bisect(sizes[knee], sizes[knee + 1], allowed);
}

PINTICK_INLINE void SweepMeasurements::bisect(WindowTime below, WindowTime above,
                                              double allowed_seconds) {
  constexpr int steps = 3;  // Places a knee to an eighth of a doubling.
  for (int step = 0; step < steps && planned_seconds() < allowed_seconds && !must_stop(); ++step) {
    std::size_t bytes = (below.bytes + above.bytes) / 2;
    bytes -= bytes % kernel_.element_bytes;
    if (bytes == below.bytes) return;
    const std::size_t number = add_point(0, bytes);
    SweepPoint& point = points_[number];
    point.refined = true;
    while (point.samples < 2 && plan_.samples_left(point) > 0 && !must_stop()) {
      scheduler_.record(number, sample(number));
    }
    if (point.samples == 0) return;
    const WindowTime middle = window_time(number);
    const bool in_lower_half = knee_depth(below, middle, false) > knee_depth(middle, above, false);
    (in_lower_half ? above : below) = middle;
  }
}

}  // namespace pintick::comm_detail
PINTICK_DETAIL_END_UNTIMED
