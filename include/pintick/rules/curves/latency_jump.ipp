#pragma once

#include <algorithm>
#include <cstddef>

#include "pintick/base/units.hpp"
#include "pintick/catalogue/curves.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/records/description.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/rules/curves/latency_jump.hpp"
#include "pintick/rules/curves/remedies.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

// A protocol costs microseconds, or a time that grows with the size. A timer does neither.
inline bool waits_for_timer(const Curve& curve, std::size_t from, std::size_t to) {
  using Disturbed = catalogue::Disturbed;
  return curve[to].value >= Disturbed::stall_seconds &&
         curve[to].value >= Disturbed::stall_factor * curve[from].value && to + 2 < curve.size() &&
         curve[to + 2].value < catalogue::SizeInversion::ramp_factor * curve[to].value;
}

inline void explain_jump(Finding& finding, const Series& series, const Curve& curve,
                         std::size_t from, std::size_t to) {
  finding.cause = describe_switch_cause(series);
  finding.advice = describe_switch_advice(series);
  const double ranks = series.tags.ranks.value_or(0);
  const double buffer =
      series.description.operation == Operation::personalised ? ranks * curve[to].x : 0;
  if (waits_for_timer(curve, from, to)) {
    finding.cause =
        "From here each message waits about as long whatever its size, as for a timer:"
        " lost packets, TCP's delayed acknowledgement, or ranks that share a core.";
    finding.advice =
        "Look for rising drop and error counts on the ports, and run pintick check the"
        " way this was launched.";
  } else if (buffer >= catalogue::LatencyJump::large_buffer_bytes && !has_gpu_buffers(series)) {
    finding.cause = "A rank now holds " + text::bytes(buffer) +
                    ", so the nodes may be short of memory; or the library changes its algorithm.";
    finding.advice = "Repeat with fewer ranks a node. " + finding.advice;
  }
}

PINTICK_INLINE Drops find_latency_jumps(const Series& series, const Curve& curve) {
  using Jump = catalogue::LatencyJump;
  Drops found;
  std::size_t from = 0;
  for (std::size_t to = 1; to < curve.size(); ++to) {
    // Look back one doubling, or one point where the sweep is coarser than that.
    while (from + 1 < to && curve[from].x * 2 < curve[to].x) ++from;
    const CurvePoint& before = curve[from];
    const CurvePoint& after = curve[to];
    // A longer step may grow in proportion.
    const double stretch = std::max(1.0, after.x / before.x / 2);
    if (!exceeds(after, before, Jump::growth_factor * stretch)) continue;

    // A cliff of that depth, on top of the doubling.
    const bool knee =
        partners_share_nodes(series) && after.x > catalogue::BandwidthDip::eager_bytes;
    const double warning_factor =
        knee ? 2 * catalogue::BandwidthCliff::memory_factor : Jump::warning_factor;
    const bool steep = exceeds(after, before, warning_factor * stretch);
    Finding finding = locate_finding(Jump::warning_if(steep), after);
    finding.message = format_curve_name(series) + " grows " +
                      format_factor(after.value / before.value) + ", from " +
                      text::seconds(before.value) + " at " + text::bytes(before.x) + " to " +
                      text::seconds(after.value) + " at " + text::bytes(after.x) +
                      "; 2x for a doubling is ordinary.";
    explain_jump(finding, series, curve, from, to);
    if (knee && !steep) {
      finding.cause = "The buffers of all the node's ranks outgrow its caches, which is ordinary.";
      finding.advice = "Nothing.";
    }
    if (is_single_outlier(curve, to) && curve[to + 1].value < after.value)
      downgrade_single_outlier(finding);
    Drop drop{finding, after.x, after.x, after.value / before.value / stretch};
    // Jumps in a row are one, which the most severe of them describes.
    if (!found.empty() && found.back().last == before.x) {
      const Drop earlier = found.back();
      found.pop_back();
      if (earlier.finding.severity >= finding.severity) drop = earlier;
      drop.first = earlier.first;
      drop.last = after.x;
    }
    found.push_back(drop);
    from = to;
  }
  return found;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
