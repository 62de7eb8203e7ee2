#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/enum_names.hpp"
#include "pintick/base/named.hpp"
#include "pintick/records/description.hpp"
#include "pintick/records/point_metrics.hpp"
#include "pintick/records/series_tags.hpp"

namespace pintick {

// What a point's low and high mean.
enum class IntervalKind {
  unknown,  // The producer did not state it.
  none,     // There is no interval, and both equal the value.
  median,   // They bound the true median of one run's samples, with the point's confidence.
  range,    // They are the minimum and the maximum of several runs or passes.
};

template <>
struct EnumNames<IntervalKind> {
  static constexpr const char* words[] = {"unknown", "none", "median", "range"};
};

// One value of a series. Result::time_point and rate_point fill it from a measurement.
struct Point {
  double x = 0;
  double value = 0;
  double low = 0;
  double high = 0;
  std::string label{};  // Names the point where x alone does not: a policy, a host.
  records_detail::PointMetrics metrics{};
  std::optional<double> confidence{};      // Of the interval, if known. 0 for a single sample.
  std::optional<std::uint64_t> samples{};  // How many samples, or runs of a range, if known.
  IntervalKind interval = IntervalKind::unknown;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("x", self.x);
    visit("value", self.value);
    visit("low", self.low);
    visit("high", self.high);
    visit("confidence", self.confidence);
    visit("samples", self.samples);
    visit("interval", self.interval);
    visit("label", self.label);
    visit("metrics", self.metrics);
  }
};

// A curve, or a set of bars.
struct Series {
  std::string name;  // For people. Without a benchmark, runs with equal names form a curve.
  std::string x;     // What varies: "bytes", "ranks", "pairs", "threads", "host", ...
  std::string unit;  // "s", "B/s" or "flop/s".
  std::vector<Point> points{};
  records_detail::SeriesTags tags{};  // What was held fixed, and labels for display.
  Description description{};

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("name", self.name);
    visit("x", self.x);
    visit("unit", self.unit);
    visit("tags", self.tags);
    visit("description", self.description);
    visit("points", self.points);
  }
};

// The series' description, with what it leaves unknown taken from the tags `path`, `guessed_from`,
// `buffers` and `tool`. The tag `path` also replaces a guess. Series that name no benchmark count
// as one benchmark if their names are equal. The curve rules and the file readers apply this to
// their input.
Description described(const Series& series);

namespace records_detail {

// `described`, but without the default for `benchmark`. This is the only code that reads those four
// tags, and only the entry points for a program's series and for saved files call it.
Description merge_description_tags(const Series& series);

// description.benchmark, or else the series' name.
inline const std::string& get_benchmark_name(const Series& series) {
  return series.description.benchmark.empty() ? series.name : series.description.benchmark;
}

// Sets the path in the description, and the labels that display it. `guessed_from` is empty
// unless the path is a guess.
void set_path(Series& series, MessagePath path, const std::string& guessed_from = {});

// Sets another program as the tool in the description, and the label that displays it.
inline void set_tool(Series& series, const std::string& tool) {
  series.description.tool = tool;
  series.tags.set("tool", tool);
}

}  // namespace records_detail

// The path between two hosts, with the latency of a small message and the bandwidth in B/s.
struct Link {
  std::string from;
  std::string to;
  double latency = 0;
  double bandwidth = 0;  // Of the slower direction.
  std::optional<double>
      forward_bandwidth{};  // From `from` to `to`, if each direction was measured.
  std::optional<double> back_bandwidth{};

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("from", self.from);
    visit("to", self.to);
    visit("latency", self.latency);
    visit("bandwidth", self.bandwidth);
    visit("forward_bandwidth", self.forward_bandwidth);
    visit("back_bandwidth", self.back_bandwidth);
  }
};

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/records/series.ipp"
#endif
