#pragma once

#include <cstdint>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/run.hpp"
#include "pintick/kernels/comm/sweep/report.hpp"
#include "pintick/rules/measurement.hpp"
#include "pintick/stats/host_results.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::comm_detail {

PINTICK_INLINE Report SweepReport::make() const {
  Report made;
  // Sizes are the x axis unless there are only one or two of them.
  const bool by_size =
      kernel.element_bytes > 0 && (over == SweepOver::sizes || options.sizes.size() > 2);
  if (!by_size) {
    for (const std::size_t bytes : options.sizes) add(made, across_groups(bytes));
  } else {
    for (std::size_t group = 0; group < group_sizes.size(); ++group) {
      add(made, across_sizes(static_cast<int>(group)));
    }
    if (over == SweepOver::ranks) add(made, across_groups(options.sizes.front()));
    if (over == SweepOver::pairs) add(made, across_groups(record.points.back().bytes));
  }
  for (const SweepPoint& point : record.points) made.add_new(validation(point));
  add_completeness(made);
  if (kernel.paired()) made.add(pairs_on_one_cpu(rank_records));
  const Findings disturbances = add_evidence(made);
  for (const SweepPoint& point : record.points) {
    made.measurements.push_back(result_of(point, disturbances));
  }
  return made;
}

PINTICK_INLINE double SweepReport::messages(const SweepPoint& point) const {
  const std::size_t senders =
      ranks_in(point.group) / (kernel.timing == mpi::Timing::two_way_rate ? 1 : 2);
  return static_cast<double>(senders) * point.window;
}

PINTICK_INLINE Bytes SweepReport::work(const SweepPoint& point) const {
  return Bytes{messages(point) * static_cast<double>(point.bytes)};
}

PINTICK_INLINE Point SweepReport::curve_point(const SweepPoint& point, double x) const {
  const Summary& time = point.result.time;
  Point made = records_detail::time_point(x, time, kernel.paired() ? 2 : 1);
  if (kernel.windowed()) {
    made = records_detail::rate_point(x, time, work(point).amount);
    made.metrics.edit().messages_per_second = messages(point) / time.median;
    if (options.seconds || options.short_windows) made.metrics.set("window", point.window);
  } else if (!kernel.paired()) {
    point.overlap.add_overlap(made.metrics, time.median);
    made.metrics.edit().fastest_rank_seconds = point.fastest_rank.summary().median;
    made.metrics.edit().slowest_rank_seconds = point.slowest_rank.summary().median;
  }
  made.metrics.edit().iterations = static_cast<double>(point.iterations);
  return made;
}

PINTICK_INLINE Result SweepReport::result_of(const SweepPoint& point,
                                             const Findings& disturbances) const {
  Result result = point.result;
  result.name = kernel.name;
  if (kernel.windowed()) result.work = work(point);
  result.batch = static_cast<std::uint64_t>(point.iterations / point.samples);
  result.clock = clock;
  if (kernel.element_bytes > 0) result.metrics.bytes = static_cast<double>(point.bytes);
  result.metrics.ranks = static_cast<double>(ranks_in(point.group));
  records_detail::PointMetrics overlap;
  point.overlap.add_overlap(overlap, result.time.median);
  for (const auto& metric : overlap) result.metrics.set(metric.name, metric.value);
  point.overlap.add_calls(result.metrics, result.time.median);
  result.ranks.clear();
  const auto number = static_cast<std::size_t>(point.number);
  for (std::size_t i = 0; i < ranks_in(point.group) && !rank_records[i].times.empty(); ++i) {
    result.ranks.push_back(rank_records[i].result);
    result.ranks.back().time = rank_records[i].times[number];
  }
  sort_by_rank(result.ranks);
  result.hosts = stats_detail::host_results(result.ranks);
  result.findings = validation(point);
  result.findings.insert(result.findings.end(), disturbances.begin(), disturbances.end());
  return result;
}

PINTICK_INLINE Operation SweepReport::operation() const {
  if (kernel.operation != Operation::unknown || !kernel.paired()) return kernel.operation;
  return kernel.windowed() ? Operation::point_to_point : Operation::ping_pong;
}

PINTICK_INLINE Series SweepReport::empty_series(const std::string& x, std::size_t ranks) const {
  Series series{kernel.name, x, kernel.windowed() ? "B/s" : "s"};
  const bool one_host = count_hosts(rank_records, ranks) == 1;
  series.description = {operation(),
                        BoundBy::communication,
                        one_host ? MessagePath::intra : MessagePath::inter,
                        BufferUse::unknown,
                        "pintick",
                        kernel.name};
  series.tags.set("path", one_host ? "intra" : "inter");
  if (kernel.paired())
    series.tags.set("shared", shared_by_pairs(rank_records, ranks, options.cpus));
  if (kernel.paired() && ranks == 2) {
    series.tags.set("between", "rank " + std::to_string(rank_records[0].result.rank) +
                                   " and rank " + std::to_string(rank_records[1].result.rank));
  }
  if (kernel.element_bytes > 0) {
    const bool rotating = options.rotating_bytes > 0;
    series.description.buffers = rotating ? BufferUse::rotating : BufferUse::reused;
    series.tags.set("buffers", rotating ? "rotating" : "reused");
  }
  if (kernel.windowed()) series.tags.window = options.window;
  if (kernel.nonblocking) series.tags.test_calls = options.test_calls;
  return series;
}

PINTICK_INLINE Series SweepReport::across_sizes(int group) const {
  const std::size_t ranks = ranks_in(group);
  Series series = empty_series("bytes", ranks);
  if (over == SweepOver::pairs) series.tags.pairs = static_cast<int>(ranks / 2);
  if (!kernel.paired()) {
    series.tags.ranks = static_cast<int>(ranks);
    series.tags.hosts = static_cast<int>(count_hosts(rank_records, ranks));
  }
  for (const SweepPoint& point : record.points) {
    if (point.group != group) continue;
    series.points.push_back(curve_point(point, static_cast<double>(point.bytes)));
    if (point.refined) series.points.back().label = "refined";
  }
  return series;
}

PINTICK_INLINE Series SweepReport::across_groups(std::size_t bytes) const {
  Series series = empty_series(kernel.paired() ? "pairs" : "ranks", rank_records.size());
  if (kernel.element_bytes > 0) series.tags.bytes = static_cast<double>(bytes);
  for (const SweepPoint& point : record.points) {
    if (point.bytes != bytes) continue;
    const std::size_t ranks = ranks_in(point.group);
    const std::size_t count = kernel.paired() ? ranks / 2 : ranks;
    Point made = curve_point(point, static_cast<double>(count));
    if (!kernel.paired())
      made.metrics.edit().hosts = static_cast<double>(count_hosts(rank_records, ranks));
    series.points.push_back(made);
  }
  return series;
}

PINTICK_INLINE Findings SweepReport::validation(const SweepPoint& point) const {
  if (point.invalid_rank < 0) return {};
  const auto is_wrong = [&](const RankRecord& r) { return r.result.rank == point.invalid_rank; };
  const std::string& host =
      std::find_if(rank_records.begin(), rank_records.end(), is_wrong)->result.host;
  const auto bytes = static_cast<double>(point.bytes);
  Finding finding = catalogue::ValidationFailed::error(
      std::string(kernel.name) + " of " + text::bytes(bytes) + " on " +
          text::count(ranks_in(point.group), "rank") + " delivered wrong data to rank " +
          std::to_string(point.invalid_rank) + " on " + host + '.',
      "Do not trust this run. Try another MPI or transport, and other hosts.",
      "The MPI library, an adapter or memory is faulty.", {host});
  finding.at = bytes;
  return {finding};
}

PINTICK_INLINE void SweepReport::add_completeness(Report& report) const {
  if (!record.interrupted && record.left_out == 0) return;
  const std::string reached =
      " after measuring " + text::count(record.points.size(), "point") +
      (record.left_out > 0 ? ", with " + std::to_string(record.left_out) + " not reached." : ".");
  const std::string sweep = "The " + std::string(kernel.name) + " sweep ";
  if (record.interrupted) {
    report.add({catalogue::IncompleteRun::warning(
        sweep + "was interrupted" + reached,
        "The points rest on fewer iterations than planned. Run it again to the end.")});
  } else {
    report.add({catalogue::IncompleteRun::note(sweep + "met its time limit" + reached,
                                               "Allow more time to measure the largest sizes.")});
  }
}

PINTICK_INLINE Findings SweepReport::add_evidence(Report& report) const {
  Result whole;
  for (const RankRecord& rank : rank_records) {
    whole.ranks.push_back(rank.result);
    report.placement.insert(report.placement.end(), rank.placement.begin(), rank.placement.end());
  }
  sort_by_rank(whole.ranks);
  sort_by_rank(report.placement);
  Findings findings = diagnose_measurement(whole);
  report.add(findings);
  return findings;
}

}  // namespace pintick::comm_detail
PINTICK_DETAIL_END_UNTIMED
