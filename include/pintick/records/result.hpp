#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/named.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/open_record.hpp"
#include "pintick/records/series.hpp"
#include "pintick/records/thread_place.hpp"

namespace pintick {

// low and high bound the true median with the given confidence, which is at least 0.95 from six
// samples up.
struct Summary {
  double median = 0;
  double low = 0;
  double high = 0;
  double mean = 0;
  double min = 0;
  double p95 = 0;
  double p99 = 0;
  double max = 0;
  double confidence = 0;
  std::uint64_t samples = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("median", self.median);
    visit("low", self.low);
    visit("high", self.high);
    visit("mean", self.mean);
    visit("min", self.min);
    visit("p95", self.p95);
    visit("p99", self.p99);
    visit("max", self.max);
    visit("confidence", self.confidence);
    visit("samples", self.samples);
  }
};

}  // namespace pintick

namespace pintick::records_detail {

// The confidence level of a full interval. It needs six samples.
inline constexpr double full_confidence = 0.95;

struct ResultValues {
  std::optional<double> bytes{};          // The message size of a sweep's point.
  std::optional<double> ranks{};          // The rank count of a sweep's point.
  std::optional<double> start_seconds{};  // In the call that starts a non-blocking operation.
  std::optional<double> test_seconds{};
  std::optional<double> wait_seconds{};
  std::optional<double> start_skew_seconds{};  // From mpi::GlobalStart.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("bytes", self.bytes);
    visit("ranks", self.ranks);
    visit("start_seconds", self.start_seconds);
    visit("test_seconds", self.test_seconds);
    visit("wait_seconds", self.wait_seconds);
    visit("start_skew_seconds", self.start_skew_seconds);
  }
};

using ResultMetrics = OpenRecord<ResultValues, double>;

// The time of one of the `parts` that make up a sample.
Point time_point(double x, const Summary& time, double parts = 1);

Point rate_point(double x, const Summary& time, double work);

}  // namespace pintick::records_detail

namespace pintick {

// What one call of the body gets done, in any unit: Work{1e6, "cells"}.
struct Work {
  double amount = 0;
  std::string unit{};

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("amount", self.amount);
    visit("unit", self.unit);
  }
};

// Work in floating-point operations, which gives a rate in flop/s.
struct Flops : Work {
  explicit Flops(double flops) : Work{flops, "flop"} {}
};

// Work in bytes, which gives a rate in B/s.
struct Bytes : Work {
  explicit Bytes(double bytes) : Work{bytes, "B"} {}
};

// The clock that timed a result.
struct ClockInfo {
  std::string name{};
  double resolution = 0;  // The smallest step seen, in seconds.
  double cost = 0;        // Seconds per read.
  std::string note{};     // Why it is not the clock that was asked for, if so.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("name", self.name);
    visit("resolution", self.resolution);
    visit("cost", self.cost);
    visit("note", self.note);
  }
};

// What the kernel recorded about one process while it was measured.
struct Evidence {
  double seconds = 0;        // The duration of the observation; 0 if there was none.
  double wait_seconds = 0;   // Run-queue wait of the thread that waited longest.
  int wait_cpu = -1;         // Where that thread ran last.
  double steal_seconds = 0;  // Of the CPU in use that lost most to the hypervisor.
  double throttled_seconds = 0;
  std::uint64_t throttled_periods = 0;
  std::uint64_t migrations = 0;
  std::uint64_t involuntary_switches = 0;
  std::uint64_t major_faults = 0;
  double available_bytes = 0;  // Read only after major faults.
  bool optimised = true;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("seconds", self.seconds);
    visit("wait_seconds", self.wait_seconds);
    visit("wait_cpu", self.wait_cpu);
    visit("steal_seconds", self.steal_seconds);
    visit("throttled_seconds", self.throttled_seconds);
    visit("throttled_periods", self.throttled_periods);
    visit("migrations", self.migrations);
    visit("involuntary_switches", self.involuntary_switches);
    visit("major_faults", self.major_faults);
    visit("available_bytes", self.available_bytes);
    visit("optimised", self.optimised);
  }
};

// One rank's own samples.
struct RankResult {
  int rank = 0;
  std::string host{};
  Summary time{};
  Evidence evidence{};
  // From mpi::GlobalStart, over all its rounds.
  std::uint64_t last_arrivals = 0;
  std::uint64_t late_starts = 0;
  double early_seconds = 0;  // The median time from this rank's arrival to the last one's.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("rank", self.rank);
    visit("host", self.host);
    visit("time", self.time);
    visit("evidence", self.evidence);
    visit("last_arrivals", self.last_arrivals);
    visit("late_starts", self.late_starts);
    visit("early_seconds", self.early_seconds);
  }
};

// The medians of one host's ranks.
struct HostResult {
  std::string host{};
  int ranks = 0;
  double min = 0;
  double mean = 0;
  double max = 0;
  std::uint64_t last_arrivals = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("host", self.host);
    visit("ranks", self.ranks);
    visit("min", self.min);
    visit("mean", self.mean);
    visit("max", self.max);
    visit("last_arrivals", self.last_arrivals);
  }
};

// One measurement. Under MPI every rank has the same time, that of the slowest rank in each
// sample; only the root has the other ranks' records.
struct Result {
  std::string name{};
  Summary time{};  // Seconds per call.
  Work work{};
  std::uint64_t batch = 1;   // Calls per sample.
  std::uint64_t voided = 0;  // Samples that the Sync policy discarded.
  ClockInfo clock{};
  records_detail::ResultMetrics metrics{};
  std::vector<RankResult> ranks{};
  std::vector<HostResult> hosts{};
  std::vector<ThreadPlace> placement{};
  Findings findings{};
  bool root = true;

  // Work per second at the median time.
  double rate() const { return work.amount / time.median; }
  Point time_point(double x) const { return records_detail::time_point(x, time); }
  Point rate_point(double x) const { return records_detail::rate_point(x, time, work.amount); }

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("name", self.name);
    visit("time", self.time);
    visit("work", self.work);
    visit("batch", self.batch);
    visit("voided", self.voided);
    visit("clock", self.clock);
    visit("metrics", self.metrics);
    visit("ranks", self.ranks);
    visit("hosts", self.hosts);
    visit("placement", self.placement);
    visit("findings", self.findings);
  }
};

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/records/result.ipp"
#endif
