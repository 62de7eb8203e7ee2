#pragma once

#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/series.hpp"
#include "pintick/rules/curves/curve.hpp"
#include "pintick/rules/curves/size_sweep.hpp"

// Shapes that no protocol makes. Each function gives at most one finding.
namespace pintick::rules_detail {

// The slowest rank is far behind the quickest. Where a collective has a root, some ranks rightly
// leave early, so the size must also be far behind a larger one.
Findings diagnose_wide_spread(const Series& series, int index);

std::string format_spike(const Curve& times, const Spike& spike);

Findings diagnose_erratic_curve(const Series& series, const Curve& times,
                                const std::vector<Spike>& spikes);

// One size that waits as long as a scheduler's time slice or a network's timer.
Findings diagnose_single_stall(const Series& series, const Curve& times,
                               const std::vector<Spike>& spikes);

// Takes the slow first sizes out of the sweep, so that no other rule judges them.
Findings remove_slow_start(SizeSweep& sweep);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/curves/disturbed_sweep.ipp"
#endif
