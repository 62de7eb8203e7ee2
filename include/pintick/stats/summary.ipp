#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "pintick/stats/summary.hpp"

namespace pintick::stats_detail {

inline double quantile_of_sorted(const std::vector<double>& sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const std::size_t above = std::min(below + 1, sorted.size() - 1);
  return sorted[below] + (position - static_cast<double>(below)) * (sorted[above] - sorted[below]);
}

PINTICK_INLINE double lower_median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values.empty() ? 0 : values[(values.size() - 1) / 2];
}

struct MedianInterval {
  std::size_t dropped = 0;  // Samples left outside at each end.
  double confidence = 0;
};

// The count of samples below the true median is binomial, whatever their distribution. This drops
// as many from each end as 97% allows: a stop rule that watches the interval costs up to two points
// of coverage, and 95% must be left.
inline MedianInterval median_interval(std::size_t count) {
  const auto n = static_cast<double>(count);
  double log_chance = -n * std::log(2.0);
  double tail = std::exp(log_chance);
  for (std::size_t dropped = 0;; ++dropped) {
    const auto k = static_cast<double>(dropped);
    log_chance += std::log((n - k) / (k + 1));
    const double wider_tail = tail + std::exp(log_chance);
    if (wider_tail > 0.015) return {dropped, 1 - 2 * tail};
    tail = wider_tail;
  }
}

}  // namespace pintick::stats_detail

namespace pintick {

PINTICK_INLINE Summary summarise(std::vector<double> samples) {
  Summary summary;
  if (samples.empty()) return summary;
  std::sort(samples.begin(), samples.end());
  const auto interval = stats_detail::median_interval(samples.size());
  summary.median = stats_detail::quantile_of_sorted(samples, 0.5);
  summary.low = samples[interval.dropped];
  summary.high = samples[samples.size() - 1 - interval.dropped];
  for (const double sample : samples) summary.mean += sample;
  summary.mean /= static_cast<double>(samples.size());
  summary.min = samples.front();
  summary.p95 = stats_detail::quantile_of_sorted(samples, 0.95);
  summary.p99 = stats_detail::quantile_of_sorted(samples, 0.99);
  summary.max = samples.back();
  summary.confidence = interval.confidence;
  summary.samples = samples.size();
  return summary;
}

PINTICK_INLINE double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values.empty() ? 0 : stats_detail::quantile_of_sorted(values, 0.5);
}

}  // namespace pintick
