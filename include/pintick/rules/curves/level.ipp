#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include "pintick/base/enum_names.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/communication.hpp"
#include "pintick/catalogue/curves.hpp"
#include "pintick/records/description.hpp"
#include "pintick/records/series.hpp"
#include "pintick/rules/curves/below_expected.hpp"
#include "pintick/rules/curves/curve.hpp"
#include "pintick/rules/curves/curve_family.hpp"
#include "pintick/rules/curves/level.hpp"
#include "pintick/rules/curves/remedies.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

struct SweepLevel {
  double small_seconds = 0;  // 0 where it has no small sizes.
  CurvePoint large{};        // The plateau, or without rates the largest size's time.
  bool is_rate = false;
};

inline SweepLevel compute_level(const SizeSweep& sweep) {
  const Series& series = sweep.series();
  const Curve small = find_small_message_time(series, sweep.times, 0);
  const bool implied = !sweep.rated && series.description.operation == Operation::ping_pong;
  const Curve rates = implied ? invert_time_and_rate(sweep.times) : sweep.rates;
  return {small.empty() ? 0 : small[0].value,
          rates.empty() ? sweep.times.back() : find_plateau(series, rates), !rates.empty()};
}

inline std::string range_text(const std::vector<double>& values, const std::string& unit) {
  const std::string min_value = text::quantity(*std::ranges::min_element(values), unit);
  const std::string max_value = text::quantity(*std::ranges::max_element(values), unit);
  return min_value == max_value ? min_value : min_value + " to " + max_value;
}

// `runs` are of one benchmark.
inline Finding make_level_note(const std::vector<const SizeSweep*>& runs) {
  const SizeSweep& first = *runs.front();
  const Series& series = first.series();
  const bool is_rate = compute_level(first).is_rate;
  // Times can be set side by side only at one size.
  double largest = first.times.back().x;
  for (const SizeSweep* run : runs) largest = std::min(largest, run->times.back().x);
  std::vector<double> small;
  std::vector<double> large;
  for (const SizeSweep* run : runs) {
    const SweepLevel level = compute_level(*run);
    if (level.small_seconds > 0) small.push_back(level.small_seconds);
    if (is_rate) large.push_back(level.large.value);
    for (const CurvePoint& time : run->times) {
      if (!is_rate && time.x == largest) large.push_back(time.value);
    }
  }
  std::vector<std::string> parts;
  if (!small.empty()) {
    const bool summed =
        (partners_share_nodes(series) && !is_one_pair(series)) || series.tags.pairs.has_value();
    const char* how = first.timed ? "" : summed ? " in the stream of all pairs" : " in a stream";
    parts.push_back("a small message costs " + range_text(small, "s") + how);
  }
  if (largest > catalogue::ScalingBreak::small_bytes) {
    parts.push_back(!is_rate ? text::bytes(largest) + " takes " + range_text(large, "s")
                    : largest < catalogue::BelowExpected::plateau_bytes
                        ? "the rate is " + range_text(large, "B/s") + " by " +
                              text::bytes(largest) + ", which is short of the plateau"
                        : "the plateau is " + range_text(large, "B/s"));
  }
  Finding note = catalogue::Level::note(
      (runs.size() == 1 ? format_curve_name(series)
                        : series.name + " (" + text::count(runs.size(), "run") + ')') +
      ": " + text::join(parts, ", and ") + '.');
  note.series = first.times[0].series;
  return note;
}

// Empty if the transport was measured, or if something else explains a slow small message.
inline Findings diagnose_tcp_signature(const SizeSweep& sweep) {
  using Level = catalogue::Level;
  const Series& series = sweep.series();
  Finding note = catalogue::SlowTransport::note();
  note.series = sweep.times[0].series;
  if (is_nccl(series) && series.tags.transport == records_detail::TransportKind::tcp) {
    note.message = "NCCL's log says that " + format_curve_name(series) + " used TCP sockets.";
    note.advice =
        "If the hosts have InfiniBand, RoCE or Slingshot, see in that log why NCCL's"
        " plug-in for it did not load, and check NCCL_IB_DISABLE and NCCL_NET.";
    return {note};
  }
  const Operation operation = series.description.operation;
  const bool paired = operation == Operation::ping_pong || operation == Operation::point_to_point;
  if (!paired || series.tags.transport.has_value() ||
      series.tags.assumed == records_detail::Assumption::axis || has_gpu_buffers(series) ||
      is_perftest(series) || series.description.tool == "pintick") {
    return {};
  }
  // A slow start must not decide it, and many ranks wait for each other.
  double min_value = sweep.times[0].value;
  for (const CurvePoint& time : sweep.times) min_value = std::min(min_value, time.value);
  if (sweep.timed && partners_share_nodes(series)) return {};
  const bool has_small = sweep.times[0].x <= catalogue::ScalingBreak::small_bytes;
  double best = 0;
  for (const CurvePoint& rate : sweep.rated ? sweep.rates : invert_time_and_rate(sweep.times))
    best = std::max(best, rate.value);
  // The times of a table of no known tool may not be one message's.
  const bool narrow = (sweep.rated || !series.description.tool.empty()) &&
                      sweep.times.back().x >= catalogue::BelowExpected::plateau_bytes &&
                      best <= Level::ethernet_bytes_per_second;
  note.message = format_curve_name(series) + " looks like TCP: ";
  if (has_small &&
      min_value >= (sweep.timed ? Level::tcp_latency_seconds : Level::tcp_message_seconds)) {
    note.message += "no message costs less than " + text::seconds(min_value) +
                    (sweep.timed ? ", where a fast network takes 1 to 3 us."
                                 : " in a stream, where a fast network takes under 1 us.");
  } else if (narrow &&
             min_value >= (sweep.timed ? Level::tcp_latency_seconds : Level::adapter_seconds)) {
    note.message += "no size passes " + text::quantity(best, "B/s") +
                    ", where a fast network gives several GB/s.";
  } else {
    return {};
  }
  note.cause =
      "MPI may have fallen back to TCP. That is a guess from the figures, and no fault where"
      " Ethernet is all there is.";
  note.advice = "Launch pintick bench bandwidth the same way: it says which transport was used.";
  return {note};
}

PINTICK_INLINE Findings diagnose_levels(const std::vector<SizeSweep>& sweeps) {
  constexpr std::size_t max_search_depth = 64;
  std::vector<std::string> keys;
  std::vector<std::vector<const SizeSweep*>> groups;
  for (const SizeSweep& sweep : sweeps) {
    const Description& description = sweep.series().description;
    const std::string key = records_detail::get_benchmark_name(sweep.series()) + '\n' +
                            name(description.operation) + (sweep.timed ? "t" : "") +
                            (sweep.rated ? "r" : "");
    std::size_t at = keys.size() - std::min(keys.size(), max_search_depth);
    while (at < keys.size() && keys[at] != key) ++at;
    if (at == keys.size()) {
      keys.push_back(key);
      groups.emplace_back();
    }
    groups[at].push_back(&sweep);
  }
  Findings found;
  for (const auto& runs : groups) {
    if (runs.size() > catalogue::Level::max_run_count) found.push_back(make_level_note(runs));
    std::size_t slow = 0;
    for (const SizeSweep* run : runs) {
      if (runs.size() <= catalogue::Level::max_run_count) found.push_back(make_level_note({run}));
      for (const Finding& note : diagnose_tcp_signature(*run)) {
        if (slow++ < catalogue::Level::max_run_count) found.push_back(note);
      }
    }
  }
  return found;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
