#pragma once

#include "pintick/base/config.hpp"

// The one rule for "has it changed?".
namespace pintick {

// Which of two things takes less time. `unclear` means that the measurements cannot tell.
enum class Verdict { first_faster, second_faster, same, unclear };

// What was repeated to give an interval. That decides which kinds of noise the interval covers.
enum class Replication {
  paired_samples,    // Both sides ran in turn within one launch.
  single_launches,   // Each side has its own launch, and the interval covers only that launch.
  repeated_launches  // Each side was launched three times or more, and the interval is their range.
};

// A second time over a first, with its interval. low and high equal value where none is known.
struct TimeRatio {
  double value = 1;
  double low = 1;
  double high = 1;
  Replication replication = Replication::single_launches;

  // Factors between two times.
  struct Thresholds {
    double change;  // The minimum that counts as a change.
    double drift;   // The minimum that drift of the machine does not explain.
  };

  static constexpr Thresholds thresholds(Replication kind) {
    // Code alignment alone causes differences under 2%. Drift slows both sides of a pair alike.
    constexpr Thresholds paired{1.02, 1.02};
    // Launches of one program on one machine differ by 15%, whatever their own intervals say, and
    // on a shared machine they drift by 40%.
    constexpr Thresholds single{1.15, 1.4};
    // A few launches understate the range of all, for which these leave a margin.
    constexpr Thresholds repeated{1.03, 1.05};
    return kind == Replication::paired_samples    ? paired
           : kind == Replication::single_launches ? single
                                                  : repeated;
  }

  // A change needs an interval that excludes 1, and a value that passes the threshold.
  Verdict verdict() const;

  // Whether a change of this size, in either direction, is too large to be drift of the machine.
  bool exceeds_drift() const;
};

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/records/time_ratio.ipp"
#endif
