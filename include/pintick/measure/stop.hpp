#pragma once

#include <cstdint>
#include <string>

#include "pintick/base/config.hpp"
#include "pintick/records/result.hpp"

namespace pintick {

// What a Stop policy is told of one measurement. The same on every rank.
struct Progress {
  Summary summary{};     // Seconds per call so far; in a comparison, the ratio.
  double seconds = 0;    // Since the start, warm-up included.
  bool suspect = false;  // The measuring thread has had to wait for its CPU.
};

// A type with `budget`, in seconds, and more(progress): how many further samples it requests, or 0
// to stop. The loop asks again between rounds, and takes fewer if the budget demands it.
template <class Stop>
concept StopPolicy = requires(Stop& stop, Progress& progress) {
  static_cast<double>(stop.more(progress));
  static_cast<double>(stop.budget);
};

}  // namespace pintick

namespace pintick::measure_detail {

double require_positive(double value, const std::string& what);

}  // namespace pintick::measure_detail

namespace pintick {

// Stops after `count` valid samples. Each of these policies throws Error for an argument that is
// not positive.
struct ForSamples {
  std::uint64_t count;
  double budget;

  explicit ForSamples(std::uint64_t samples, double budget_seconds = 60);
  std::uint64_t more(const Progress& progress) const {
    return count > progress.summary.samples ? count - progress.summary.samples : 0;
  }
};

// Stops when the time is up.
struct ForSeconds {
  double budget;

  explicit ForSeconds(double seconds);
  std::uint64_t more(const Progress& /*progress*/) const { return UINT64_MAX; }
};

// Stops when the interval reaches no further than `precision` times the median to either side.
struct UntilPrecise {
  double precision;
  double budget;
  // Less than this sees too little clock-rate drift, however well the samples agree.
  double min_seconds = 0.009;

  UntilPrecise() : UntilPrecise(0.01) {}
  explicit UntilPrecise(double relative_precision, double budget_seconds = 5);

  std::uint64_t more(const Progress& progress);

 private:
  std::uint64_t precise_since_ = 0;
};

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/measure/stop.ipp"
#endif
