#pragma once

#include <cstdint>

#include "profiles/rules/evidence.hpp"

namespace pintick::rules_detail {

inline std::int64_t find_largest_prime_factor(std::int64_t number) {
  for (std::int64_t divisor = 2; divisor * divisor <= number; ++divisor) {
    while (number % divisor == 0 && number > divisor) number /= divisor;
  }
  return number;
}

// The least length from `length` on with no prime factor over 7.
inline std::int64_t find_smooth_length(std::int64_t length) {
  std::int64_t best = INT64_MAX;
  for (std::int64_t sevens = 1; sevens < 7 * length; sevens *= 7) {
    for (std::int64_t fives = sevens; fives < 5 * length; fives *= 5) {
      for (std::int64_t threes = fives; threes < 3 * length; threes *= 3) {
        std::int64_t candidate = threes;
        while (candidate < length) candidate *= 2;
        best = std::min(best, candidate);
      }
    }
  }
  return best;
}

inline Findings diagnose_fft_sizes(const Profile& profile) {
  using catalogue::SlowFftSize;
  constexpr std::int64_t max_length = std::int64_t{1} << 36;
  const auto get_prime = [](std::int64_t length) {
    return length < max_length ? find_largest_prime_factor(length) : 0;
  };
  const records_detail::FftShape* worst = nullptr;
  std::int64_t worst_length = 0;
  double seconds = 0;
  for (const records_detail::FftShape& shape : profile.transforms) {
    const auto length = std::ranges::max_element(shape.lengths, {}, get_prime);
    if (length == shape.lengths.end() ||
        static_cast<double>(get_prime(*length)) <= SlowFftSize::max_fast_prime)
      continue;
    seconds += shape.seconds;
    if (worst != nullptr) continue;
    worst = &shape;
    worst_length = *length;
  }
  const double share = seconds / records_detail::core_seconds(profile);
  if (worst == nullptr || !is_significant<SlowFftSize>(share, seconds)) return {};
  return raise_cause<SlowFftSize>(
      share,
      tools::format("Transforms whose lengths have large prime factors take {} of the cores' time. "
                    "In {}, {} runs at "
                    "{}: {} has the prime factor {}.",
                    text::percent(share), describe_site(worst->site, profile),
                    report_detail::format_fft_shape(*worst),
                    text::quantity(worst->flops / worst->seconds, "flop/s"), worst_length,
                    find_largest_prime_factor(worst_length)),
      tools::format(
          "Use a length of {}, the next with no prime factor over 7, for the grid or by padding.",
          find_smooth_length(worst_length)));
}

}  // namespace pintick::rules_detail
