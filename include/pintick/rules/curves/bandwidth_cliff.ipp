#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "pintick/base/units.hpp"
#include "pintick/catalogue/curves.hpp"
#include "pintick/records/description.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/rules/curves/bandwidth_cliff.hpp"
#include "pintick/rules/curves/remedies.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE std::optional<Cliff> find_cliff(const Curve& curve, double fall_share) {
  const double drop = 1 / (1 - fall_share);
  if (curve.size() < 2) return {};
  std::size_t peak = 0;
  for (std::size_t i = 0; i < curve.size(); ++i) {
    if (curve[i].value > curve[peak].value) peak = i;
  }
  std::size_t edge = curve.size();
  while (edge > peak + 1 && curve[peak].value >= curve[edge - 1].value * drop * (1 - 1e-9)) --edge;
  if (edge == curve.size()) return {};

  Cliff cliff{curve[peak], curve[edge], curve[edge], curve.size() - edge};
  std::size_t beyond_noise = 0;
  for (std::size_t i = edge; i < curve.size(); ++i) {
    if (curve[i].value < cliff.floor.value) cliff.floor = curve[i];
    if (exceeds(cliff.peak, curve[i], drop)) ++beyond_noise;
  }
  if (2 * beyond_noise < cliff.sizes) return {};

  constexpr double kept = 1 - catalogue::BandwidthCliff::fall_share;
  std::size_t foot = edge;
  while (foot + 1 < curve.size() && curve[foot + 1].value < kept * curve[foot].value) ++foot;
  for (std::size_t i = edge; i <= foot; ++i)
    cliff.steepest = std::max(cliff.steepest, curve[i - 1].value / curve[i].value);
  cliff.steps = foot - edge + 1;
  cliff.foot = curve[foot];
  cliff.is_single_peak = peak >= 2 && edge == peak + 1 &&
                         cliff.floor.value > kept * curve[peak - 1].value &&
                         curve[peak - 2].value > kept * curve[peak - 1].value;
  return cliff;
}

// The nearest one within a doubling. Null if there is none.
inline const LocalKnee* find_matching_knee(const Cliff& cliff, const LocalKnees& local) {
  const LocalKnee* matching_knee = nullptr;
  const auto distance = [&](const LocalKnee& knee) {
    return std::fabs(std::log2(knee.cliff.edge.x / cliff.edge.x));
  };
  for (const LocalKnee& other : local) {
    if (distance(other) <= 1.001 && (!matching_knee || distance(other) < distance(*matching_knee)))
      matching_knee = &other;
  }
  return matching_knee;
}

// One sharp step at a small size is the end of eager sending. Caches give way over several sizes.
inline bool ends_eager_sending(const Cliff& cliff) {
  using Dip = catalogue::BandwidthDip;
  return cliff.edge.x <= Dip::eager_bytes && cliff.steepest >= Dip::warning_factor;
}

inline void explain_cliff(Finding& finding, const Series& series, const Cliff& cliff,
                          const LocalKnees& local) {
  const std::string confirm =
      "a plain copy sweep (pintick bench copy) and rotating buffers (pintick bench bandwidth"
      " --buffers rotating)";
  const LocalKnee* matching_knee = find_matching_knee(cliff, local);
  const bool ordinary = finding.severity == Severity::note;
  const Series* guessed = &series;
  if (has_gpu_buffers(series) || is_perftest(series) ||
      (follows_host_memory(series) && (!ordinary || ends_eager_sending(cliff)))) {
    finding.cause = describe_switch_cause(series);
    finding.advice = describe_switch_advice(series);
    return;
  }
  if (partners_share_nodes(series) && is_one_pair(series)) {
    finding.cause =
        "Nothing says where the two ranks ran. Within one node such a knee is ordinary, and"
        " between two it is a fault.";
    finding.advice = "Report it again with --path inter or --path intra.";
    return;
  }
  if (partners_share_nodes(series)) {
    finding.cause =
        "Unless each rank had a node of its own, many have a partner on theirs. The rate then"
        " follows the host's caches and memory, and such knees are ordinary.";
    finding.advice = "Nothing. To test the network, run one pair on two nodes.";
    return;
  }
  if (is_intra_node(series)) {
    finding.cause = "The buffers outgrow a cache. Healthy nodes lose 27% to 59% there.";
    finding.advice = "Nothing, unless this size matters to you; then confirm with " + confirm + '.';
  } else if (matching_knee) {
    finding.message += " Within one node, " + format_curve_name(*matching_knee->series) +
                       " falls too, by " + text::percent(matching_knee->cliff.depth()) + " from " +
                       text::bytes(matching_knee->cliff.edge.x) + '.';
    finding.cause =
        "The same knee without the network points at the host's cache or memory, not the fabric.";
    finding.advice = "Confirm with " + confirm + '.';
    if (series.description.path == MessagePath::unknown) guessed = matching_knee->series;
  } else {
    finding.cause =
        "A change of protocol, the cost of registering memory, or buffers that outgrow a cache.";
    finding.advice = "Repeat the run within one node and report both files together, and compare " +
                     confirm + ". A knee at the same size there clears the network.";
  }
  finding.cause += format_path_caveat(*guessed);
}

PINTICK_INLINE Drop diagnose_bandwidth_cliff(const Series& series, const Cliff& cliff,
                                             const LocalKnees& local) {
  using Kind = catalogue::BandwidthCliff;
  const bool deep = cliff.depth() >= Kind::single_point_fall_share;
  const double step = ends_eager_sending(cliff) ? catalogue::BandwidthDip::eager_warning_factor
                                                : Kind::memory_factor;
  const bool is_warning = follows_host_memory(series) ? cliff.steepest >= step
                          : is_intra_node(series)
                              ? deep
                              : (cliff.sizes > 1 && !cliff.is_single_peak) || deep;
  Finding finding = locate_finding(Kind::warning_if(is_warning), cliff.edge);
  finding.message = format_curve_name(series) + " reaches " +
                    text::quantity(cliff.peak.value, "B/s") + " (" + text::bytes(cliff.peak.x) +
                    ") and is " + text::percent(1 - cliff.edge.value / cliff.peak.value) +
                    " lower at " + text::bytes(cliff.edge.x);
  finding.message += cliff.sizes == 1
                         ? ", the last size measured."
                         : ". It stays down, losing up to " + text::percent(cliff.depth()) + " (" +
                               text::quantity(cliff.floor.value, "B/s") + " at " +
                               text::bytes(cliff.floor.x) + ").";
  explain_cliff(finding, series, cliff, local);
  if (cliff.is_single_peak) {
    finding.cause = "Only the peak stands out, so it may be an outlier.";
    finding.advice = "Nothing, unless a second run shows the same peak.";
  }
  return {finding, cliff.edge.x, cliff.foot.x, cliff.peak.value / cliff.floor.value};
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
