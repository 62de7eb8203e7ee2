#include "monitor/report/rank_report.hpp"

#include <algorithm>
#include <span>

#include "monitor/report/cause_lists.hpp"
#include "monitor/report/gaps.hpp"
#include "monitor/report/sample_lists.hpp"
#include "pintick/region/to_report.hpp"

namespace pintick::profiler {
namespace {

using region_detail::RankRange;

// The processes of a rank are like its threads: its time is the slowest one's, and at most their
// sum.
region_detail::Tally merge_process_tallies(const Reading& reading) {
  region_detail::TallyBuilder merged;
  for (const region_detail::Tally& tally : reading.totals.region_tallies) merged.merge(tally);
  for (rules_detail::TimerFault& fault : merged.tally.faults) {
    fault.rank = reading.rank;
    fault.ranks = 1;
  }
  const auto collapse = [&](RankRange& range, double value) {
    range = RankRange::of(std::max(0.0, value), reading.rank);
  };
  for (region_detail::TallyEntry& entry : merged.tally.entries) {
    entry.uncertain = entry.uncertain || entry.ranks > 1;
    entry.threads = std::max(entry.threads, entry.ranks);
    entry.ranks = 1;
    collapse(entry.at_most,
             std::min(entry.at_most.sum, std::max(reading.seconds, entry.at_most.max)));
    for (RankRange* range : {&entry.seconds, &entry.exclusive, &entry.computing, &entry.waiting})
      collapse(*range, range->max);
    entry.metrics.set("calls", RankRange::of(static_cast<double>(entry.calls), reading.rank));
  }
  return std::move(merged.tally);
}

// The regions cannot tell a listener's time in MPI from the rank's, or when the process began.
void set_whole_run(const Reading& reading, const RankProfile& usage, region_detail::Tally& tally) {
  const auto to_range = [&](double seconds) {
    return RankRange::of(std::max(0.0, seconds), usage.rank);
  };
  double in_regions = 0;
  for (const region_detail::TallyEntry& entry : std::span(tally.entries).subspan(1))
    in_regions += entry.parent == 0 ? entry.seconds.max : 0;
  region_detail::TallyEntry& run = tally.entries[0];
  // The timelines show where several threads' regions overlap.
  if (run.exclusive.max > 0) in_regions = std::min(in_regions, run.seconds.max - run.exclusive.max);
  run = {.ranks = 1,
         .calls = 1,
         .seconds = to_range(usage.seconds),
         .at_most = to_range(usage.seconds),
         .exclusive = to_range(usage.seconds - in_regions),
         .computing = to_range(reading.get_main_seconds() - usage.mpi_seconds.value_or(0))};
  run.metrics.set("calls", to_range(1));
}

void add_calls(const RankThreads& threads, RankCalls& calls, tools::ProfileLists& lists) {
  for (CallRecord& record : calls.records) {
    record.is_listener = threads.is_listener(record.thread);
    const double seconds = record.sum_seconds();
    lists.call_sites.add({record.call,
                          record.caller + (record.is_listener ? " (helper thread)" : ""),
                          record.count_calls(), seconds, 0, seconds, record.bytes});
    if (record.max_bytes > 0)
      lists.message_sizes.add(
          {record.call, record.max_bytes, record.count_calls(), record.bytes, seconds});
  }
}

// Any one region may hold all the time that threads spent on tasks at barriers.
void add_parallel_regions(const Totals& totals, double in_tasks, tools::ProfileLists& lists) {
  for (auto [site, region] : totals.parallel_regions) {
    region.name = site.get_function()->name;
    region.library = site.file->name;
    region.idle_seconds = std::max(0.0, region.idle_seconds - in_tasks);
    if (region.calls > 0) lists.parallel_regions.add(region);
  }
}

void add_products(const Reading& reading, tools::ProfileLists& lists) {
  using catalogue::SlowBlas;
  for (auto [key, product] : reading.totals.products) {
    GemmShape& shape = product.shape;
    const bool is_single = shape.routine == "sgemm" || shape.routine == "cgemm";
    if (reading.peak_flops_per_second > 0) {
      shape.peak_seconds = shape.flops / ((is_single ? 2 : 1) * reading.peak_flops_per_second);
      shape.allowed_seconds =
          std::max(shape.peak_seconds, product.bytes / SlowBlas::memory_bytes_per_second) +
          static_cast<double>(shape.calls) * SlowBlas::call_seconds;
    }
    lists.gemm.add(shape);
  }
}

// All pairs of a small job. In a large one, still the six neighbours of a cube.
std::vector<Traffic> list_largest_destinations(const Reading& reading) {
  std::vector<Traffic> traffic = reading.mpi.traffic;
  tools::sort_by_bytes(traffic);
  traffic.resize(std::min(traffic.size(),
                          static_cast<std::size_t>(std::clamp(32768 / reading.rank_count, 6, 64))));
  return traffic;
}

void describe_messages(const Reading& reading, const RankThreads& threads, RankProfile& usage) {
  usage.mpi_seconds = threads.mpi_seconds;
  double sent = 0;
  for (const Traffic& pair : reading.mpi.traffic) sent += pair.to != pair.from ? pair.bytes : 0;
  double calls = 0;
  for (const CallRecord& record : reading.mpi.calls.records)
    calls += static_cast<double>(record.count_calls());
  usage.metrics.sent_bytes = sent;
  usage.metrics.collective_bytes = reading.mpi.collective_bytes;
  usage.metrics.volume_bytes = reading.mpi.volume;
  usage.metrics.mpi_calls = calls;
  if (reading.mpi_state->has_tcp_bytes.get())
    usage.metrics.tcp_bytes = reading.mpi_state->tcp_bytes;
  if (threads.listener_seconds > 0) usage.metrics.listener_seconds = threads.listener_seconds;
}

// `idle` is the cores' time in OpenMP's runtime and in contended locks.
RankProfile describe_rank(const Reading& reading, const RankThreads& threads, double leader_off_cpu,
                          double idle) {
  RankProfile usage{reading.rank, reading.host, reading.seconds, reading.totals.peak_bytes};
  double cpu = 0;
  double major_faults = 0;
  for (const PhaseTotals& phase : reading.totals.phases) {
    cpu += phase.cpu;
    major_faults += phase.major_faults;
  }
  double queued = 0;
  for (const auto& thread : reading.get_main_phase().threads) queued += thread.second.queued;
  usage.cpu_seconds = cpu;
  usage.metrics.available_bytes = reading.available_bytes;
  usage.metrics.major_faults = major_faults;
  usage.metrics.run_queue_seconds = queued;
  usage.metrics.throttled_seconds = reading.throttled;
  usage.metrics.stolen_seconds = threads.stolen_seconds;
  usage.metrics.cores = threads.cores;
  usage.metrics.startup_seconds = reading.startup_seconds;
  usage.metrics.shutdown_seconds = reading.shutdown_seconds;
  reading.memory.describe(usage.peak_bytes, usage.metrics);
  if (reading.is_mpi_timed()) describe_messages(reading, threads, usage);
  if (reading.totals.largest_team < 2) return usage;
  const double seconds = reading.get_main_seconds();
  // Threads of another kind, such as a BLAS's, may work while OpenMP's do not.
  const double beside = std::max(0.0, threads.rest.cpu - seconds);
  usage.metrics.threads = reading.totals.largest_team;
  usage.metrics.serial_seconds =
      std::max(0.0, seconds - threads.leading_seconds - threads.rest.mpi - beside - leader_off_cpu);
  usage.metrics.useful_seconds =
      std::max(0.0, threads.cores * seconds - threads.rest.mpi - threads.workers.mpi - idle);
  return usage;
}

void describe_causes(const Reading& reading, const RankThreads& threads, const RankSamples& samples,
                     RankProfile& usage) {
  records_detail::RankMetrics& metrics = usage.metrics;
  // A helper's I/O delays the rank only while the main thread waits.
  metrics.io_seconds = samples.sum_seconds([](const Sample& sample) {
    return sample.is_io() && !sample.is_on_helper;
  }) + std::min(samples.sum_seconds([](const Sample& sample) {
                         return sample.is_io() && sample.is_on_helper;
                       }),
                threads.rest.other_sleep.sampled);
  if (const PhaseTotals& phase = reading.get_main_phase(); phase.repeated_page_faults > 0)
    metrics.repeated_fault_share =
        phase.repeated_page_faults / (phase.repeated_page_faults + phase.new_page_faults);
  usage.growth_site = find_growth_site(reading, samples.get_user_code());
  metrics.lock_seconds =
      samples.sum_seconds([](const Sample& sample) { return sample.is_contended_lock; });
  metrics.page_fault_seconds =
      samples.sum_seconds([](const Sample& sample) { return sample.page_fault_count > 0; });
  metrics.growth_bytes_per_second = reading.growth_bytes_per_second;
  metrics.address_space_left_bytes = reading.address_space_left;
  metrics.cpus_busy_seconds = reading.cpus_busy;
  metrics.set(tools::monitor_metric, reading.monitor_cpu);
  for (const auto& thread : reading.totals.phases[startup_phase].threads)
    add_seconds(metrics.startup_queue_seconds, thread.second.queued);
  usage.resident_bytes = reading.resident_bytes;
  usage.thread_pools = list_thread_pools(reading, samples.get_user_code());
}

}  // namespace

Report make_rank_report(Reading& reading) {
  RankThreads threads(reading);
  RankSamples samples(reading, threads);
  samples.add_to_groups(threads);
  threads.count_cores();
  records_detail::TimeSplit split;
  const bool has_tasks = reading.totals.has_tasks;
  double idle = split_group(threads.rest, has_tasks, split);
  const double leader_off_cpu = split.off_cpu_seconds.value_or(0);
  idle += split_group(threads.workers, has_tasks, split);

  tools::ProfileLists lists;
  samples.add_to_lists(threads, lists);
  add_calls(threads, reading.mpi.calls, lists);
  add_parallel_regions(
      reading.totals,
      has_tasks ? std::max(0.0, threads.rest.idle + threads.workers.idle - idle) : 0, lists);
  add_products(reading, lists);
  add_transforms(reading, samples.get_user_code(), lists);
  add_io_calls(reading, samples.get_user_code(), lists);

  RankProfile usage =
      describe_rank(reading, threads, leader_off_cpu, idle + split.lock_seconds.value_or(0));
  describe_causes(reading, threads, samples, usage);
  region_detail::Tally tally = merge_process_tallies(reading);
  set_whole_run(reading, usage, tally);
  Report report = region_detail::to_report(tally, {usage});
  report.about.kind = records_detail::ReportKind::profile;
  report.add(diagnose_gaps(reading, split.unsampled_seconds.value_or(0)));
  Profile& profile = *report.profile;
  profile.split = split;
  profile.traffic = list_largest_destinations(reading);
  // The rank that joins them reads every rank's lists.
  const auto rank_count = static_cast<std::size_t>(reading.rank_count);
  lists.store(
      profile, std::clamp(500'000 / rank_count, tools::max_reported_rows, tools::max_merged_rows),
      std::clamp<std::size_t>(1'000'000 / rank_count, 250, tools::max_reported_stack_nodes));
  return report;
}

}  // namespace pintick::profiler
