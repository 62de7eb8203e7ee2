#pragma once

#include <algorithm>
#include <cstdint>

#include "pintick/base/text.hpp"
#include "pintick/catalogue/regions.hpp"
#include "pintick/clock/cycle_clock.hpp"
#include "pintick/region/call_tree.hpp"
#include "pintick/region/event_ring.hpp"
#include "pintick/region/read_trace.hpp"
#include "pintick/rules/profile/timer_faults.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::region_detail {

PINTICK_INLINE TickScale TickScale::take(RegionClock clock,
                                         const clock_detail::CounterReading& origin) {
  const clock_detail::CounterReading last = clock_detail::CounterReading::take();
  const double seconds = 1e-9 * static_cast<double>(last.nanoseconds);
  if (!clock.counter) return {last.nanoseconds, seconds};
  return {last.ticks, seconds, last.seconds_per_tick_since(origin)};
}

PINTICK_INLINE report_detail::RankTrace read_trace(const Registry& registry, int rank,
                                                   const std::string& host,
                                                   std::size_t max_event_count) {
  std::vector<const CallTree*> trees;
  for (const RegionThread* thread : registry.threads()) trees.push_back(&thread->tree);
  report_detail::RankTrace trace =
      read_trace(trees, TickScale::take(registry.clock, registry.origin), max_event_count);
  trace.rank = rank;
  trace.host = host;
  return trace;
}

PINTICK_INLINE report_detail::RankTrace read_trace(const std::vector<const CallTree*>& trees,
                                                   const TickScale& now,
                                                   std::size_t max_event_count) {
  report_detail::RankTrace trace;
  for (std::size_t number = 0; number < trees.size(); ++number) {
    const CallTree& tree = *trees[number];
    std::vector<EventRing::Event> events = tree.events().read();
    const std::size_t kept_count = std::min(events.size(), max_event_count / trees.size());
    events.erase(events.begin(), events.end() - static_cast<std::ptrdiff_t>(kept_count));
    trace.dropped += tree.events().total() - kept_count;

    const std::size_t first_name = trace.names.size();
    for (auto* node = tree.root(); node != nullptr; node = node->next_created.get()) {
      trace.names.push_back(std::string(node->name));
      const std::int64_t start = node->start.get();
      if (start != 0) events.push_back({node, start, std::max(start, now.ticks)});
    }
    for (const EventRing::Event& event : events) {
      trace.events.push_back({static_cast<std::uint32_t>(first_name + event.node->index),
                              static_cast<int>(number), now.to_seconds(event.start),
                              now.to_seconds(event.end)});
    }
  }
  return trace;
}

PINTICK_INLINE Findings
diagnose_dropped_events(const std::vector<report_detail::RankTrace>& ranks) {
  std::uint64_t dropped = 0;
  for (const report_detail::RankTrace& rank : ranks) dropped += rank.dropped;
  if (dropped == 0) return {};
  return {catalogue::TraceTruncated::note(
      text::format("The trace lacks the earliest %s; the totals have them.",
                   text::count(dropped, "call").c_str()),
      text::format("Raise PINTICK_TRACE_EVENTS, the number kept for each "
                   "thread. A trace holds at most %zu in all.",
                   rules_detail::max_trace_events))};
}

}  // namespace pintick::region_detail
PINTICK_DETAIL_END_UNTIMED
