#pragma once

#include <algorithm>
#include <cstddef>

#include "pintick/base/units.hpp"
#include "pintick/catalogue/curves.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/rules/curves/bandwidth_dip.hpp"
#include "pintick/rules/curves/remedies.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

inline Finding make_dip_finding(const Series& series, const CurvePoint& peak,
                                const CurvePoint& trough, const CurvePoint& recovery) {
  using Dip = catalogue::BandwidthDip;
  const bool eager_range = trough.x <= Dip::eager_bytes;
  const double warning_factor = !follows_host_memory(series) ? Dip::warning_factor
                                : eager_range                ? Dip::eager_warning_factor
                                                             : Dip::memory_warning_factor;
  Finding finding = locate_finding(Dip::warning_if(exceeds(peak, trough, warning_factor)), trough);
  finding.message =
      format_curve_name(series) + " falls " + text::percent(1 - trough.value / peak.value) +
      ", from " + text::quantity(peak.value, "B/s") + " at " + text::bytes(peak.x) + " to " +
      text::quantity(trough.value, "B/s") + " at " + text::bytes(trough.x) + ", and is back to " +
      text::quantity(recovery.value, "B/s") + " at " + text::bytes(recovery.x) + '.';
  const bool plain = !has_gpu_buffers(series) && !is_perftest(series) && !is_collective(series);
  finding.cause = !plain         ? describe_switch_cause(series)
                  : !eager_range ? "A change of protocol, or traffic that passed during this size."
                  : trough.x < 512
                      ? "Messages stop fitting inline in the adapter's work request or a fast box."
                      : "The switch from eager to rendezvous sending.";
  finding.advice = describe_switch_advice(series);
  return finding;
}

PINTICK_INLINE Drops find_bandwidth_dips(const Series& series, const Curve& curve) {
  using Dip = catalogue::BandwidthDip;
  constexpr double drop = 1 / (1 - Dip::fall_share);
  const Curve times = invert_time_and_rate(curve);
  Drops found;
  for (std::size_t peak = 0; peak + 1 < curve.size();) {
    // A valley lasts until the curve passes its old peak.
    std::size_t end = peak + 1;
    while (end < curve.size() && curve[end].value < curve[peak].value) ++end;

    // Its trough is the lowest point with a recovery after it. The rest may be a cliff.
    std::size_t trough = peak;
    std::size_t recovery = peak;
    std::size_t best_later = std::min(end, curve.size() - 1);
    const double recovery_threshold = Dip::recovered_share * curve[peak].value;
    const auto recovers = [&](std::size_t from, std::size_t to) {
      return curve[to].value > recovery_threshold ||
             curve[to].value >= Dip::recovery_factor * curve[from].value;
    };
    for (std::size_t i = best_later - 1; i > peak; --i) {
      if (recovers(i, best_later) && curve[i].value < curve[trough].value) {
        trough = i;
        recovery = best_later;
      }
      if (curve[i].value > curve[best_later].value) best_later = i;
    }
    if (trough != peak && exceeds(curve[peak], curve[trough], drop)) {
      Finding finding = make_dip_finding(series, curve[peak], curve[trough], curve[recovery]);
      if (finding.severity != Severity::note && is_single_outlier(times, trough))
        downgrade_single_outlier(finding);
      found.push_back({finding, curve[peak + 1].x, curve[recovery - 1].x,
                       curve[peak].value / curve[trough].value});
    }
    peak = end;
  }
  return found;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
