#pragma once

#include <optional>

#include "pintick/base/config.hpp"
#include "pintick/base/finite.hpp"

namespace pintick::mpi_detail {

// One clock against a reference clock, as a straight line with bounds. The bounds are strict as
// long as both clocks keep a steady rate.
class ClockModel {
 public:
  // Until drift has been measured. NTP may slew each of two clocks by 500 ppm.
  static constexpr double assumed_drift = 1e-3;

  // At the local time `at`, the reference was ahead by offset +- error.
  struct Estimate {
    double at = 0;
    double offset = 0;
    double error = 0;
  };

  void add(const Estimate& estimate);

  double offset(double local) const { return latest_.offset + drift_ * (local - latest_.at); }
  double error(double local) const;
  double drift() const { return drift_; }
  double drift_error() const { return drift_error_; }

 private:
  static constexpr double baseline_seconds = 5;

  Estimate latest_{};
  Estimate base_{};
  Estimate next_base_{};
  double drift_ = 0;
  double drift_error_ = assumed_drift;
  bool started_ = false;
};

// The reference read its clock after our message left and before its answer came, which bounds the
// offset from both sides. This keeps the tightest bounds of many such exchanges.
class OffsetBounds {
 public:
  explicit OffsetBounds(const ClockModel& so_far)
      : drift_(so_far.drift()), drift_error_(so_far.drift_error()) {}

  void add(double sent, double reference, double reference_error, double answered);

  // `resolution` is how far behind the two clocks' readings can be.
  ClockModel::Estimate estimate(double resolution) const;

 private:
  double get_max_drift() const;

  double drift_;
  double drift_error_;
  std::optional<double> at_;  // Of the latest exchange.
  double low_ = -base_detail::unbounded;
  double high_ = base_detail::unbounded;
};

}  // namespace pintick::mpi_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/mpi/clock_model.ipp"
#endif
