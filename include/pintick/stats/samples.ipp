#pragma once

#include <algorithm>

#include "pintick/stats/samples.hpp"
#include "pintick/stats/summary.hpp"

namespace pintick::stats_detail {

PINTICK_INLINE void Samples::add(double sample) {
  min_ = count_ == 0 ? sample : std::min(min_, sample);
  max_ = count_ == 0 ? sample : std::max(max_, sample);
  sum_ += sample;
  ++count_;
  if (reservoir_.size() < capacity) return reservoir_.push_back(sample);
  const std::uint64_t slot = random_.below(count_);
  if (slot < capacity) reservoir_[slot] = sample;
}

PINTICK_INLINE Summary Samples::summary() const {
  Summary summary = summarise(reservoir_);
  if (count_ > capacity) {
    summary.samples = count_;
    summary.mean = sum_ / static_cast<double>(count_);
    summary.min = min_;
    summary.max = max_;
  }
  return summary;
}

}  // namespace pintick::stats_detail
