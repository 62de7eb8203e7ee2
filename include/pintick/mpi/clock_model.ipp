#pragma once

#include <algorithm>
#include <cmath>

#include "pintick/mpi/clock_model.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::mpi_detail {

PINTICK_INLINE void ClockModel::add(const Estimate& estimate) {
  if (!started_) base_ = next_base_ = estimate;
  started_ = true;
  latest_ = estimate;
  // A long baseline measures drift finely, but rates wander, so old estimates are dropped.
  if (estimate.at - next_base_.at > baseline_seconds) {
    base_ = next_base_;
    next_base_ = estimate;
  }
  const double span = estimate.at - base_.at;
  if (estimate.error + base_.error < assumed_drift * span) {
    drift_ = (estimate.offset - base_.offset) / span;
    drift_error_ = (estimate.error + base_.error) / span;
  }
}

PINTICK_INLINE double ClockModel::error(double local) const {
  return started_ ? latest_.error + drift_error_ * std::fabs(local - latest_.at) : 0;
}

PINTICK_INLINE void OffsetBounds::add(double sent, double reference, double reference_error,
                                      double answered) {
  const double elapsed = at_ ? answered - *at_ : 0;
  const double flight = answered - sent;
  low_ = std::max(low_ + (drift_ - drift_error_) * elapsed,
                  reference - reference_error - answered - get_max_drift() * flight);
  high_ = std::min(high_ + (drift_ + drift_error_) * elapsed,
                   reference + reference_error - sent + get_max_drift() * flight);
  at_ = answered;
}

PINTICK_INLINE ClockModel::Estimate OffsetBounds::estimate(double resolution) const {
  return {at_.value_or(0), (low_ + high_) / 2, std::fabs(high_ - low_) / 2 + resolution};
}

PINTICK_INLINE double OffsetBounds::get_max_drift() const {
  return std::fabs(drift_) + drift_error_;
}

}  // namespace pintick::mpi_detail
PINTICK_DETAIL_END_UNTIMED
