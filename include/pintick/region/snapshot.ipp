#pragma once

#include <algorithm>
#include <utility>

#include "pintick/base/text.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/os/procfs/process_times.hpp"
#include "pintick/region/overhead.hpp"
#include "pintick/region/snapshot.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::region_detail {

PINTICK_INLINE void Snapshot::add(const CallTree& tree, bool own) {
  for (const rules_detail::TimerFault& fault : tree.faults().read(seconds_per_tick_)) add(fault);
  threads_.push_back({&tree, {0}});
  std::vector<std::size_t>& entry_of = threads_.back().entry_of;
  std::uint64_t calls = 0;
  for (auto* node = tree.root()->next_created.get(); node != nullptr;
       node = node->next_created.get()) {
    entry_of.push_back(
        builder_.child(entry_of[node->parent->index], text::valid_utf8(std::string(node->name))));
    calls += node->calls.get();
    if (entry_of.back() != TallyBuilder::left_out) add(*node, entry_of.back(), own);
  }
  max_call_count_ = std::max(max_call_count_, calls);
}

PINTICK_INLINE Tally Snapshot::finish(std::int64_t start, double overhead_per_call) && {
  std::vector<TallyEntry>& entries = builder_.tally.entries;
  times_.resize(entries.size());
  entries[0].calls = 1;
  times_[0].elapsed = {seconds(now_ - start), seconds(now_ - start)};
  const Timelines timelines = read_timelines();
  merge_thread_times(timelines);
  // Backwards, so that children are summed before their parent is read.
  for (std::size_t i = entries.size(); i-- > 0;) {
    TallyEntry& entry = entries[i];
    Times& times = times_[i];
    const double inclusive = times.elapsed.seconds;
    if (is_mpi_call(entry.name)) times.in_mpi = inclusive;
    entry.ranks = 1;
    entry.seconds = RankRange::of(inclusive, rank_);
    entry.at_most = RankRange::of(std::max(inclusive, times.elapsed.at_most), rank_);
    entry.serialised = times.elapsed.serialised;
    entry.uncertain = times.elapsed.at_most > inclusive;
    const double inner = timelines.get_children_seconds(i, times.children, seconds(now_ - start)) +
                         times.mpi_children + times.reduce_over_threads(times.hosted);
    entry.exclusive = RankRange::of(
        std::max(0.0, inclusive - inner) + times.reduce_over_threads(times.reentered), rank_);
    entry.computing = RankRange::of(std::max(0.0, inclusive - times.in_mpi), rank_);
    // Every value in `metrics` is merged over the ranks and reported.
    entry.metrics.set("calls", RankRange::of(static_cast<double>(entry.calls), rank_));
    if (i == 0) break;
    // Its parent was open all the while, even if no one thread of the parent was.
    double& outer = times_[entry.parent].elapsed.seconds;
    if (entry.serialised) outer = std::max(outer, inclusive);
    Times& parent = times_[entry.parent];
    (is_mpi_call(entry.name) ? parent.mpi_children : parent.children) += inclusive;
    parent.in_mpi += times.in_mpi;
  }
  builder_.tally.overhead_per_call = overhead_per_call;
  builder_.tally.overhead_seconds = overhead_per_call * static_cast<double>(max_call_count_);
  return std::move(builder_.tally);
}

PINTICK_INLINE void Snapshot::ThreadSeconds::add(double seconds) {
  max = std::max(max, seconds);
  sum += std::max(0.0, seconds);
}

PINTICK_INLINE Timelines::Entries Snapshot::read_timeline(const Thread& thread) const {
  Timelines::Entries entries;
  for (const std::size_t node : thread.tree->timeline().read(*thread.tree->root(), now_)) {
    const bool known =
        node < thread.entry_of.size() && thread.entry_of[node] != TallyBuilder::left_out;
    entries.push_back(known ? static_cast<std::uint32_t>(thread.entry_of[node]) : 0);
  }
  return entries;
}

PINTICK_INLINE Timelines Snapshot::read_timelines() const {
  std::vector<Timelines::Entries> read;
  for (const Thread& thread : threads_) {
    if (threads_.size() > 1) read.push_back(read_timeline(thread));
  }
  return {builder_.tally.entries, std::move(read)};
}

PINTICK_INLINE void Snapshot::merge_thread_times(const Timelines& timelines) {
  const std::vector<TallyEntry>& entries = builder_.tally.entries;
  for (std::size_t i = 1; i < entries.size(); ++i) {
    Times& times = times_[i];
    times.elapsed = estimate_elapsed_time(
        times.inclusive.max, times.inclusive.sum, times_[entries[i].parent].elapsed.at_most,
        times.team.size() > 1 ? timelines.overlap(i, times.team) : Overlap{});
  }
}

PINTICK_INLINE void Snapshot::add(rules_detail::TimerFault fault) {
  fault.rank = rank_;
  builder_.add(std::move(fault), false);
}

PINTICK_INLINE void Snapshot::add(const RegionNode& node, std::size_t index, bool own) {
  const std::int64_t done = node.ticks.get();
  const std::int64_t start = node.start.get();
  const std::int64_t running = start != 0 ? std::max<std::int64_t>(0, now_ - start) : 0;
  if (start != 0) add_open(node, own);

  TallyEntry& entry = builder_.tally.entries[index];
  const std::uint64_t calls = node.calls.get();
  entry.calls += calls;
  entry.threads += calls > 0 ? 1 : 0;
  entry.flops += node.flops.get();
  entry.bytes += node.bytes.get();
  entry.thread_seconds += seconds(done + running);
  entry.longest = std::max({entry.longest, seconds(node.longest.get()), seconds(running)});
  if (node.shortest.get() != INT64_MAX) {
    entry.shortest = std::min(entry.shortest, seconds(node.shortest.get()));
  }

  times_.resize(builder_.tally.entries.size());
  Times& times = times_[index];
  if (calls > 0) times.team.push_back(threads_.size() - 1);
  times.inclusive.add(seconds(done + running));
  times.hosted.add(seconds(node.hosted.get()));
  times.reentered.add(seconds(node.reentered.get()));
}

PINTICK_INLINE void Snapshot::add_open(const RegionNode& node, bool own) {
  // A report from inside a C++ scope is ordinary, and so is another thread still at work.
  if (trigger_ == ReportTrigger::request && node.scoped.get()) return;
  const bool is_misuse =
      trigger_ == ReportTrigger::exit || (trigger_ == ReportTrigger::request && own);
  add({is_misuse ? rules_detail::FaultKind::left_open : rules_detail::FaultKind::unfinished,
       std::string(node.name), std::string(node.parent->name)});
}

inline Tally take_snapshot(const Registry& registry, int rank, ReportTrigger trigger,
                           std::int64_t now, double seconds_per_tick) {
  const RegionThread* own = registry.calling_thread();
  Snapshot snapshot(now, seconds_per_tick, rank, trigger);
  for (const RegionThread* thread : registry.threads()) snapshot.add(thread->tree, thread == own);
  return std::move(snapshot).finish(registry.start,
                                    measure_region_cost(registry.clock, seconds_per_tick));
}

// A figure that is set in `metrics` here reaches the report with no other change.
inline RankProfile read_rank_profile(const Registry& registry, const Tally& own, int rank,
                                     const std::string& host) {
  RankProfile profile{rank, host, own.entries[0].seconds.max, os_detail::peak_memory_bytes()};
  profile.metrics.available_bytes = available_memory_bytes();
  profile.metrics.major_faults =
      static_cast<double>(os_detail::major_faults() - registry.major_faults_before);
  const os_detail::ProcessTimes times = os_detail::ProcessTimes::read();
  const os_detail::ProcessTimes& before = registry.times_before;
  profile.cpu_seconds = times.running - before.running;
  profile.metrics.run_queue_seconds = std::max(0.0, times.waiting - before.waiting);
  profile.metrics.throttled_seconds = std::max(0.0, times.throttled - before.throttled);
  return profile;
}

PINTICK_INLINE RankSnapshot snapshot_rank(const Registry& registry, int rank,
                                          const std::string& host, ReportTrigger trigger,
                                          std::int64_t now, double seconds_per_tick) {
  RankSnapshot own{take_snapshot(registry, rank, trigger, now, seconds_per_tick)};
  own.usage = read_rank_profile(registry, own.tally, rank, host);
  return own;
}

}  // namespace pintick::region_detail
PINTICK_DETAIL_END_UNTIMED
