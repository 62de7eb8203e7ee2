#pragma once

#include <algorithm>
#include <cstddef>

#include "pintick/catalogue/curves.hpp"
#include "pintick/records/description.hpp"
#include "pintick/rules/curves.hpp"
#include "pintick/rules/curves/bandwidth_cliff.hpp"
#include "pintick/rules/curves/below_expected.hpp"
#include "pintick/rules/curves/curve.hpp"
#include "pintick/rules/curves/curve_family.hpp"
#include "pintick/rules/curves/level.hpp"
#include "pintick/rules/curves/pair_saturation.hpp"
#include "pintick/rules/curves/remedies.hpp"
#include "pintick/rules/curves/scaling_break.hpp"
#include "pintick/rules/curves/shape.hpp"
#include "pintick/rules/curves/size_sweep.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

inline void add_findings(Findings& findings, const Findings& more) {
  findings.insert(findings.end(), more.begin(), more.end());
}

// Whether its time should grow with the ranks, according to its description.
inline bool may_be_collective(const Series& series) {
  const Operation operation = series.description.operation;
  return operation != Operation::ping_pong && operation != Operation::point_to_point &&
         may_be_communication(series);
}

// Its operation is unknown, but it sent messages, and among no more than two ranks.
inline bool may_be_ping_pong(const Series& series) {
  const Description& description = series.description;
  const bool messages =
      description.path != MessagePath::unknown || description.bound_by == BoundBy::communication;
  return description.operation == Operation::unknown && messages && may_be_communication(series) &&
         series.tags.ranks.value_or(0) <= 2;
}

// A program may state facts as tags, which the rules read only from the description. Returns
// `input`, or `copy` with those tags merged if that changes a description.
inline const std::vector<Series>& merge_tags(const std::vector<Series>& input,
                                             std::vector<Series>& copy) {
  for (std::size_t i = 0; i < input.size(); ++i) {
    const Description merged = records_detail::merge_description_tags(input[i]);
    if (merged == input[i].description) continue;
    if (copy.empty()) copy = input;
    copy[i].description = merged;
  }
  return copy.empty() ? input : copy;
}

inline std::vector<Curve> make_curves(const std::vector<Series>& all) {
  std::vector<Curve> curves;
  for (const Series& series : all)
    curves.push_back(make_curve(series, static_cast<int>(curves.size())));
  return curves;
}

inline LocalKnees find_local_knees(const std::vector<Series>& all,
                                   const std::vector<Curve>& curves) {
  constexpr std::size_t max_knee_count = 64;
  LocalKnees local;
  for (std::size_t i = 0; i < all.size() && local.size() < max_knee_count; ++i) {
    const Series& series = all[i];
    if (series.x != "bytes" || series.unit != "B/s" || has_gpu_buffers(series)) continue;
    const Description& description = series.description;
    const bool is_local_sweep =
        description.operation == Operation::local && description.bound_by == BoundBy::unknown;
    if (description.bound_by != BoundBy::memory && !is_local_sweep && !is_intra_node(series))
      continue;
    if (const auto cliff = find_cliff(curves[i], catalogue::BandwidthCliff::fall_share))
      local.push_back({&series, *cliff});
  }
  return local;
}

// For a curve against ranks or pairs.
inline Findings diagnose_count_curve(const Series& series, const Curve& curve) {
  if (!may_be_communication(series)) return {};
  if (series.x == "pairs" && series.unit == "B/s")
    return diagnose_pair_saturation(format_curve_name(series), series, curve);
  const bool large = series.tags.bytes > catalogue::ScalingBreak::large_bytes;
  if (series.x != "ranks" || series.unit != "s" || large) return {};
  return diagnose_scaling_breaks(format_curve_name(series), series, curve);
}

inline void downgrade_guessed_axes(const std::vector<Series>& all, Findings& findings) {
  for (Finding& finding : findings) {
    if (!finding.series) continue;
    const Series& series = all[static_cast<std::size_t>(*finding.series)];
    if (series.tags.assumed != records_detail::Assumption::axis) continue;
    finding.severity = Severity::note;
    finding.cause +=
        " That the first column holds " + series.x + " is a guess; a header settles it.";
  }
}

inline void find_families(const std::vector<Series>& all, const std::vector<Curve>& curves,
                          std::vector<CurveFamily>& by_ranks, std::vector<CurveFamily>& by_pairs) {
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Series& series = all[i];
    if (series.unit == "s" && may_be_collective(series)) {
      for (const CurvePoint& time :
           find_small_message_time(series, curves[i], static_cast<int>(i))) {
        add_to_family(by_ranks, series, series.tags.ranks, time);
      }
    } else if (series.unit == "B/s" && series.x == "bytes" && !curves[i].empty() &&
               may_be_communication(series)) {
      add_to_family(by_pairs, series, series.tags.pairs, find_plateau(series, curves[i]));
    }
  }
}

// Rules that need several runs, each with its own count of ranks or pairs.
inline Findings diagnose_families(const std::vector<Series>& all,
                                  const std::vector<Curve>& curves) {
  std::vector<CurveFamily> by_ranks;
  std::vector<CurveFamily> by_pairs;
  find_families(all, curves, by_ranks, by_pairs);
  const auto first_of = [&](const CurveFamily& family) -> const Series& {
    return all[static_cast<std::size_t>(family.points.front().series)];
  };
  Findings found;
  for (const CurveFamily& family : by_ranks) {
    const Series& series = first_of(family);
    add_findings(found, diagnose_scaling_breaks(
                            series.name + (series.x == "bytes" ? " of small messages" : ""), series,
                            normalize_curve(family.points, true)));
  }
  for (const CurveFamily& family : by_pairs) {
    const Series& series = first_of(family);
    add_findings(found, diagnose_pair_saturation(series.name, series,
                                                 normalize_curve(family.points, false)));
  }
  return found;
}

inline Findings diagnose_expected_rate(const Series& series, Curve curve,
                                       const ExpectedRate& expected) {
  // A ping-pong's time gives its bandwidth.
  const bool is_operation_guessed = may_be_ping_pong(series);
  const bool implied =
      expected.unit == "B/s" &&
      (series.description.operation == Operation::ping_pong || is_operation_guessed) &&
      series.unit == "s" && series.x == "bytes" && !series.tags.pairs.has_value();
  if (implied) {
    curve = invert_time_and_rate(curve);
  } else if (series.unit != expected.unit) {
    return {};
  }
  // A single value has no meaningful x.
  if (curve.empty() && series.points.size() == 1 && series.points[0].value > 0) {
    const Point& p = series.points[0];
    curve.push_back({p.x, p.value, p.value, std::max(p.value, p.high), -1});
  }
  Findings found = diagnose_below_expected(series, curve, expected.value, expected.unit);
  if (implied && is_operation_guessed && !found.empty()) {
    found[0].severity = Severity::note;
    found[0].cause += " That holds if each time is one message's, which the series does not say.";
  }
  return found;
}

}  // namespace pintick::rules_detail

namespace pintick {

PINTICK_INLINE Findings diagnose_curves(const Report& report, const ExpectedRate& expected) {
  using namespace rules_detail;
  std::vector<Series> copy;
  const std::vector<Series>& all = merge_tags(report.series, copy);
  const std::vector<Curve> curves = make_curves(all);
  const LocalKnees local = find_local_knees(all, curves);
  Findings found;
  for (const SizeSweep& sweep : find_size_sweeps(all, curves))
    add_findings(found, diagnose_shape(sweep, local));
  for (std::size_t i = 0; i < curves.size(); ++i) {
    add_findings(found, diagnose_count_curve(all[i], curves[i]));
    if (expected.value <= 0) continue;
    for (Finding& finding : diagnose_expected_rate(all[i], curves[i], expected)) {
      finding.series = static_cast<int>(i);
      found.push_back(finding);
    }
  }
  add_findings(found, diagnose_families(all, curves));
  downgrade_guessed_axes(all, found);
  return found;
}

PINTICK_INLINE std::vector<Series> count_curves(const Report& report) {
  using namespace rules_detail;
  std::vector<Series> copy;
  const std::vector<Series>& all = merge_tags(report.series, copy);
  std::vector<CurveFamily> by_ranks;
  std::vector<CurveFamily> by_pairs;
  find_families(all, make_curves(all), by_ranks, by_pairs);
  std::vector<Series> joined;
  for (const bool ranks : {true, false}) {
    for (const CurveFamily& family : ranks ? by_ranks : by_pairs) {
      const Series& first = all[static_cast<std::size_t>(family.points.front().series)];
      const char* part = first.x != "bytes" ? "" : ranks ? " of small messages" : " at its plateau";
      Series series{first.name + part, ranks ? "ranks" : "pairs", first.unit};
      series.description.buffers = first.description.buffers;
      if (first.description.buffers != BufferUse::unknown) {
        series.tags.set("buffers", name(first.description.buffers));
      }
      series.tags.mode = first.tags.mode;
      for (const CurvePoint& p : normalize_curve(family.points, ranks)) {
        series.points.push_back({p.x, p.value, p.low, p.high});
        series.points.back().metrics.edit().series = p.series;
      }
      joined.push_back(series);
    }
  }
  return joined;
}

PINTICK_INLINE Findings curve_levels(const Report& report) {
  using namespace rules_detail;
  std::vector<Series> copy;
  const std::vector<Series>& all = merge_tags(report.series, copy);
  return diagnose_levels(find_size_sweeps(all, make_curves(all)));
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
