#pragma once

#include <algorithm>
#include <utility>

#include "pintick/region/tally.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::region_detail {

PINTICK_INLINE void RankRange::merge(const RankRange& other) {
  if (other.min < min) min_rank = other.min_rank;
  if (other.max > max) max_rank = other.max_rank;
  min = std::min(min, other.min);
  max = std::max(max, other.max);
  sum += other.sum;
  ranks += other.ranks;
}

PINTICK_INLINE Spread RankRange::spread() const {
  return {min, std::min(std::max(sum / ranks, min), max), max};
}

PINTICK_INLINE void TallyEntry::merge(const TallyEntry& other) {
  ranks += other.ranks;
  threads = std::max(threads, other.threads);
  calls += other.calls;
  seconds.merge(other.seconds);
  at_most.merge(other.at_most);
  exclusive.merge(other.exclusive);
  computing.merge(other.computing);
  waiting.merge(other.waiting);
  waiting_measured = waiting_measured || other.waiting_measured;
  serialised = serialised || other.serialised;
  uncertain = uncertain || other.uncertain;
  shortest = std::min(shortest, other.shortest);
  longest = std::max(longest, other.longest);
  flops += other.flops;
  bytes += other.bytes;
  thread_seconds += other.thread_seconds;
  for (const auto& metric : other.metrics) {
    RankRange merged = metrics.get(metric.name);
    merged.merge(metric.value);
    metrics.set(metric.name, merged);
  }
}

PINTICK_INLINE std::size_t TallyBuilder::child(std::size_t parent, const std::string& name) {
  if (parent == left_out) return left_out;
  std::string key(reinterpret_cast<const char*>(&parent), sizeof parent);
  key += name;
  const auto existing = index_.find(key);
  if (existing != index_.end()) return existing->second;
  if (tally.entries.size() > rules_detail::max_merged_regions) {
    add({rules_detail::FaultKind::too_many_merged}, false);
    return left_out;
  }
  tally.entries.push_back({parent, name});
  return index_.emplace(std::move(key), tally.entries.size() - 1).first->second;
}

PINTICK_INLINE void TallyBuilder::add(rules_detail::TimerFault fault, bool from_other_ranks) {
  constexpr int max_named_per_kind = 8;
  int of_this_kind = 0;
  for (rules_detail::TimerFault& existing : tally.faults) {
    if (existing.kind != fault.kind) continue;
    if (++of_this_kind <= max_named_per_kind &&
        (existing.name != fault.name || existing.other != fault.other)) {
      continue;
    }
    existing.count += fault.count;
    existing.seconds = std::min(existing.seconds, fault.seconds);
    // Different faults of one rank share the nameless entry, so its ranks cannot be added up.
    if (from_other_ranks && of_this_kind <= max_named_per_kind) existing.ranks += fault.ranks;
    return;
  }
  if (of_this_kind == max_named_per_kind) fault.name = fault.other = "";
  tally.faults.push_back(std::move(fault));
}

PINTICK_INLINE void TallyBuilder::merge(const Tally& other) {
  std::vector<std::size_t> own_index(other.entries.size());
  for (std::size_t i = 0; i < other.entries.size(); ++i) {
    const TallyEntry& entry = other.entries[i];
    if (i > 0) own_index[i] = child(own_index[entry.parent], entry.name);
    if (own_index[i] != left_out) tally.entries[own_index[i]].merge(entry);
  }
  for (const rules_detail::TimerFault& fault : other.faults) add(fault, true);
  tally.overhead_seconds = std::max(tally.overhead_seconds, other.overhead_seconds);
  tally.overhead_per_call = std::max(tally.overhead_per_call, other.overhead_per_call);
}

}  // namespace pintick::region_detail
PINTICK_DETAIL_END_UNTIMED
