#pragma once

#include <cmath>
#include <cstdint>

#include "pintick/base/random.hpp"

// Seeded, normally distributed scatter between launches.
class Noise {
 public:
  explicit Noise(std::uint64_t seed) : random_(seed) {}

  // About 1, with this standard deviation.
  double factor(double deviation) {
    const double radius = std::sqrt(-2 * std::log(1 - random_.uniform()));
    return 1 + deviation * radius * std::cos(2 * M_PI * random_.uniform());
  }

 private:
  pintick::base_detail::Random random_;
};
