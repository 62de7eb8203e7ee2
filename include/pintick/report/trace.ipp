#pragma once

#include <cmath>

#include "pintick/base/finite.hpp"
#include "pintick/base/text.hpp"
#include "pintick/report/json.hpp"
#include "pintick/report/trace.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

PINTICK_INLINE std::string to_trace_json(const std::vector<RankTrace>& ranks) {
  double origin = base_detail::unbounded;
  for (const RankTrace& rank : ranks) {
    for (const TraceEvent& event : rank.events) origin = std::fmin(origin, event.start);
  }
  // Whole nanoseconds, so that rounding cannot push a child past its parent's end.
  const auto nanoseconds = [&](double time) { return std::llround(1e9 * (time - origin)); };
  std::string out = R"({"displayTimeUnit": "ns", "traceEvents": [)";
  for (const RankTrace& rank : ranks) {
    out += text::format(
        R"(%s{"ph": "M", "name": "process_name", "pid": %d, "args": {"name": %s}})",
        &rank == &ranks.front() ? "\n" : ",\n", rank.rank,
        quote_json_string("rank " + std::to_string(rank.rank) + " on " + rank.host).c_str());
    std::vector<std::string> names;
    for (const std::string& name : rank.names) names.push_back(quote_json_string(name));
    for (const TraceEvent& event : rank.events) {
      const long long start = nanoseconds(event.start);
      const long long length = nanoseconds(event.end) - start;
      out += text::format(
          ",\n"
          R"({"ph": "X", "name": %s, "pid": %d, "tid": %d, "ts": %lld.%03lld, "dur": %lld.%03lld})",
          names[event.name].c_str(), rank.rank, event.thread, start / 1000, start % 1000,
          length / 1000, length % 1000);
    }
  }
  return out + "]}\n";
}

}  // namespace pintick::report_detail
PINTICK_DETAIL_END_UNTIMED
