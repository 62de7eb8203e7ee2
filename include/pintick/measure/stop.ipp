#pragma once

#include <cmath>

#include "pintick/base/error.hpp"
#include "pintick/base/finite.hpp"
#include "pintick/base/units.hpp"
#include "pintick/measure/stop.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::measure_detail {

PINTICK_INLINE double require_positive(double value, const std::string& what) {
  if (base_detail::is_positive(value)) return value;
  throw Error(what + " is " + text::rounded(value) + "; give a positive number");
}

}  // namespace pintick::measure_detail

namespace pintick {

PINTICK_INLINE ForSamples::ForSamples(std::uint64_t samples, double budget_seconds)
    : count(samples), budget(measure_detail::require_positive(budget_seconds, "the time budget")) {
  measure_detail::require_positive(static_cast<double>(samples), "the sample count");
}

PINTICK_INLINE ForSeconds::ForSeconds(double seconds)
    : budget(measure_detail::require_positive(seconds, "the time to run")) {}

PINTICK_INLINE UntilPrecise::UntilPrecise(double relative_precision, double budget_seconds)
    : precision(measure_detail::require_positive(relative_precision, "the precision")),
      budget(measure_detail::require_positive(budget_seconds, "the time budget")) {}

PINTICK_INLINE std::uint64_t UntilPrecise::more(const Progress& progress) {
  const Summary& summary = progress.summary;
  constexpr std::uint64_t min_sample_count = 8;
  const double max_half_width = precision * std::fabs(summary.median);
  if (summary.samples < min_sample_count || summary.high - summary.median > max_half_width ||
      summary.median - summary.low > max_half_width) {
    precise_since_ = 0;
    return summary.samples < min_sample_count ? min_sample_count - summary.samples
                                              : summary.samples / 2;
  }
  // Stopping at the first narrow interval selects intervals that are narrow by chance, which lowers
  // the coverage. So it must hold over as many samples again.
  if (precise_since_ == 0) precise_since_ = summary.samples;
  if (summary.samples < 2 * precise_since_) return 2 * precise_since_ - summary.samples;
  // A single preemption averages out over 0.1 s, and a competing process does not.
  const double required_seconds = progress.suspect ? std::fmax(0.1, min_seconds) : min_seconds;
  return progress.seconds < required_seconds ? summary.samples / 4 : 0;
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
