#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"

namespace pintick::report_detail {

struct TraceEvent {
  std::uint32_t name = 0;  // Index into the rank's names.
  int thread = 0;
  double start = 0;
  double end = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("name", self.name);
    visit("thread", self.thread);
    visit("start", self.start);
    visit("end", self.end);
  }
};

struct RankTrace {
  int rank = 0;
  std::string host{};
  std::vector<std::string> names{};
  std::vector<TraceEvent> events{};
  std::uint64_t dropped = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("rank", self.rank);
    visit("host", self.host);
    visit("names", self.names);
    visit("events", self.events);
    visit("dropped", self.dropped);
  }
};

// Chrome's trace-event JSON, which Perfetto opens: a process for each rank, times in microseconds.
std::string to_trace_json(const std::vector<RankTrace>& ranks);

}  // namespace pintick::report_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/trace.ipp"
#endif
