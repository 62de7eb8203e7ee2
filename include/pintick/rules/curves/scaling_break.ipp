#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>

#include "pintick/base/units.hpp"
#include "pintick/catalogue/curves.hpp"
#include "pintick/records/description.hpp"
#include "pintick/rules/curves/log_fit.hpp"
#include "pintick/rules/curves/scaling_break.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

// Each rank has data for every other, so time grows with their number and not its logarithm.
inline bool is_personalised(const Series& series) {
  return series.description.operation == Operation::personalised;
}

// Why a healthy machine could show this step too, or nothing.
inline std::string explain_expected_step(const Series& series, const CurvePoint& before,
                                         const CurvePoint& after) {
  using Break = catalogue::ScalingBreak;
  const bool known_to_leave = before.hosts == 1 && after.hosts > 1;
  const bool seems_to_leave = before.hosts == 0 && before.value < Break::shared_cache_seconds &&
                              after.value < Break::longer_path_seconds;
  if (known_to_leave || seems_to_leave) {
    return "The job outgrows a cache, socket or node here, and a longer path costs this much.";
  }
  const double partners = (after.x - 1) / (before.x - 1);
  if (after.value / before.value >= Break::partners_factor * partners) return "";
  if (series.description.operation == Operation::unknown) {
    return "The series does not say what its operation is. If each rank has data for every other, "
           "that many more partners cost this much.";
  }
  if (!is_personalised(series)) return "";
  const std::string& source = series.description.operation_guessed_from;
  return "Each rank has that many more partners." +
         (source.empty() ? "" : " That it has data for each is a guess from " + source + '.');
}

inline Finding make_break_finding(const std::string& name, const Series& series, const Curve& curve,
                                  std::size_t from, std::size_t to,
                                  const std::optional<LogFit>& fit) {
  const CurvePoint& before = curve[from];
  const CurvePoint& after = curve[to];
  const std::string explanation = explain_expected_step(series, before, after);
  Finding finding = locate_finding(catalogue::ScalingBreak::warning_if(explanation.empty()), after);
  finding.message = name + " grows " + format_factor(after.value / before.value) + ", from " +
                    text::seconds(before.value) + " on " + text::exact(before.x) + " ranks to " +
                    text::seconds(after.value) + " on " + text::exact(after.x) +
                    "; healthy runs reach " +
                    format_factor(catalogue::ScalingBreak::healthy_factor) + " in a doubling.";
  if (fit) finding.message += ' ' + format_log_fit(curve, *fit);
  const CurvePoint& last = curve.back();
  const bool passes =
      fit ? last.x > after.x && !fit->is_far_above(last) : 2 * last.value < after.value;
  finding.cause =
      !explanation.empty() ? explanation
      : passes ? "The largest run is quick again, which suggests transient congestion or a busy"
                 " host that was not in every run, rather than the network's design."
               : "A slow or busy host that joins at this count, ranks that share cores, a further"
                 " level of switches, or a change of algorithm.";
  finding.advice =
      "Repeat the counts in shuffled order (pintick bench barrier): a bad host stays and"
      " congestion moves. pintick doctor names slow hosts and foreign load.";
  return finding;
}

PINTICK_INLINE Findings diagnose_scaling_breaks(const std::string& name, const Series& series,
                                                Curve curve) {
  // A single rank sends no messages.
  std::erase_if(curve, [](const CurvePoint& point) { return point.x < 2; });
  const auto fit = is_personalised(series) ? std::nullopt : fit_logarithm(curve);
  Findings found;
  std::size_t from = 0;
  for (std::size_t to = 1; to < curve.size() && found.size() < max_findings_per_curve; ++to) {
    while (from + 1 < to && curve[from].x * 2 < curve[to].x) ++from;
    // Each further doubling in a longer step may cost what a healthy one does.
    const double doublings = std::max(1.0, std::log2(curve[to].x / curve[from].x));
    const double limit = catalogue::ScalingBreak::growth_factor *
                         std::pow(catalogue::ScalingBreak::healthy_factor, doublings - 1);
    if (!exceeds(curve[to], curve[from], limit)) continue;
    found.push_back(make_break_finding(name, series, curve, from, to, fit));
    from = to;
  }
  if (found.empty() && fit && curve.size() >= catalogue::ScalingFit::min_point_count) {
    Finding note = catalogue::ScalingFit::note();
    note.message = name + " goes from " + text::seconds(curve.front().value) + " on " +
                   text::exact(curve.front().x) + " ranks to " + text::seconds(curve.back().value) +
                   " on " + text::exact(curve.back().x) + ". " + format_log_fit(curve, *fit);
    note.advice = fit->is_far_above(curve.back())
                      ? "Repeat the counts in shuffled order to see whether the excess stays."
                      : "Keep this as the baseline for pintick compare.";
    found.push_back(note);
  }
  return found;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
