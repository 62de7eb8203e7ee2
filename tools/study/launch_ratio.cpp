#include "study/launch_ratio.hpp"

#include <algorithm>
#include <cmath>

#include "pintick/stats/summary.hpp"

namespace pintick::tools {
namespace {

// Ordinary noise stays well below this, and a launch that met a busy node or file system does not.
constexpr double outlier_factor = 1.5;

// The chance that |t| is below sqrt(freedom) tan(angle). Abramowitz and Stegun, 26.7.3 and 26.7.4.
double compute_t_probability(double angle, std::size_t freedom) {
  const bool odd = freedom % 2 == 1;
  const double cosine = std::cos(angle);
  double term = odd ? cosine : 1;
  double sum = 0;
  for (std::size_t k = odd ? 3 : 2; k <= freedom; k += 2) {
    sum += term;
    term *= cosine * cosine * static_cast<double>(k - 1) / static_cast<double>(k);
  }
  return odd ? (angle + std::sin(angle) * sum) / M_PI_2 : std::sin(angle) * sum;
}

struct LogMoments {
  double count = 0;
  double mean = 0;
  double squares = 0;  // About the mean.

  explicit LogMoments(const std::vector<double>& seconds)
      : count(static_cast<double>(seconds.size())) {
    for (const double time : seconds) mean += std::log(time) / count;
    for (const double time : seconds) squares += std::pow(std::log(time) - mean, 2);
  }
};

}  // namespace

std::vector<double> remove_outliers(std::vector<double> seconds) {
  std::sort(seconds.begin(), seconds.end());
  const double limit = outlier_factor * median(seconds);
  for (std::size_t removable_count = seconds.size() / 4;
       removable_count > 0 && seconds.back() > limit; --removable_count) {
    seconds.pop_back();
  }
  return seconds;
}

double compute_t_quantile(double confidence, std::size_t degrees_of_freedom) {
  double low = 0;
  double high = M_PI_2;
  for (int halving = 0; halving < 40; ++halving) {
    const double middle = (low + high) / 2;
    (compute_t_probability(middle, degrees_of_freedom) < confidence ? low : high) = middle;
  }
  return std::sqrt(static_cast<double>(degrees_of_freedom)) * std::tan(high);
}

TimeRatio compute_launch_ratio(const std::vector<double>& before, const std::vector<double>& after,
                               double confidence) {
  const LogMoments first(remove_outliers(before));
  const LogMoments second(remove_outliers(after));
  const double freedom = first.count + second.count - 2;
  const double variance = (first.squares + second.squares) / freedom;
  const double margin = compute_t_quantile(confidence, static_cast<std::size_t>(freedom)) *
                        std::sqrt(variance / first.count + variance / second.count);
  const double change = second.mean - first.mean;
  return {std::exp(change), std::exp(change - margin), std::exp(change + margin),
          Replication::repeated_launches};
}

}  // namespace pintick::tools
