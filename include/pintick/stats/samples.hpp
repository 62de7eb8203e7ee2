#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/random.hpp"
#include "pintick/records/result.hpp"

namespace pintick::stats_detail {

// Any number of samples in bounded memory. The mean and the extremes are exact; quantiles come
// from a uniform random subset, which is the same on every rank.
class Samples {
 public:
  static constexpr std::size_t capacity = 16384;

  void add(double sample);

  std::size_t kept() const { return reservoir_.size(); }

  Summary summary() const;

 private:
  std::vector<double> reservoir_;
  std::uint64_t count_ = 0;
  double sum_ = 0;
  double min_ = 0;
  double max_ = 0;
  base_detail::Random random_;
};

}  // namespace pintick::stats_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/stats/samples.ipp"
#endif
