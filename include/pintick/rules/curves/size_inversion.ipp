#pragma once

#include <cstddef>

#include "pintick/catalogue/curves.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/rules/curves/disturbed_sweep.hpp"
#include "pintick/rules/curves/remedies.hpp"
#include "pintick/rules/curves/size_inversion.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

// The first of the sizes up to a hump whose rate is below an earlier one, which the curve regains
// after it. Where time grows with the size, only the last of them are slower than a larger size.
inline std::size_t find_first_slow_rate(const Curve& times, const Spike& spike) {
  const auto rate = [](const CurvePoint& time) { return time.x / time.value; };
  for (std::size_t i = spike.first; i > 0; --i) {
    const double before = rate(times[i - 1]);
    if (before < catalogue::SizeInversion::ramp_factor * rate(times[i])) continue;
    const bool regained = rate(spike.reference) > catalogue::BandwidthDip::recovered_share * before;
    return regained && before > rate(times[spike.worst]) ? i : spike.first;
  }
  return spike.first;
}

PINTICK_INLINE Drops find_size_inversions(const Series& series, const Curve& times) {
  using Inversion = catalogue::SizeInversion;
  Drops found;
  for (const Spike& spike : find_spikes(times, Inversion::slower_factor)) {
    Finding finding = locate_finding(
        Inversion::warning(format_curve_name(series) + " takes " + format_spike(times, spike) + '.',
                           describe_switch_advice(series), describe_switch_cause(series)),
        times[spike.worst]);
    std::size_t first = find_first_slow_rate(times, spike);
    if (first == spike.last && is_single_outlier(times, spike.worst))
      downgrade_single_outlier(finding);
    // The rise to it is part of it.
    while (first > 0 && times[first - 1].value > Inversion::ramp_factor * spike.reference.value)
      --first;
    found.push_back({finding, times[first].x, times[spike.last].x, spike.factor});
  }
  return found;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
