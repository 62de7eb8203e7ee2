#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/measure/sync.hpp"
#include "pintick/mpi/barrier.hpp"
#include "pintick/mpi/communicator.hpp"
#include "pintick/mpi/global_clock.hpp"
#include "pintick/records/result.hpp"
#include "pintick/stats/samples.hpp"

namespace pintick::mpi {

// A Sync policy: all ranks start each sample at one instant of the global clock, and the sample is
// void if any starts more than `tolerance` seconds after it. By default that is ten clock reads.
// Making one is collective, and throws AgreedError for a negative tolerance.
class GlobalStart : public Barrier {
 public:
  explicit GlobalStart(MPI_Comm comm, std::optional<double> tolerance = {});

  // A rank arrives when its body returns. But a body that ends in a collective returns everywhere
  // at about the same time, whoever held it up: call this in the body just before the collective.
  void arrive() { arrival_ = clock_.now(); }

  GlobalClock<>& clock() { return clock_; }

  void begin() override;

  void select_point(std::size_t point) override;

  template <class Timed>
  double sample(Timed&& timed) {
    const double set_up = clock_.now() - round_ended_;
    const double all_ready = agree_on_now();
    const double needed_lead = clock_.now() - all_ready;
    const double instant = all_ready + lead_;
    arrival_.reset();
    const double lateness = wait_for(instant) - instant;
    const double seconds = timed();
    const double arrival = set_up + arrival_.value_or(clock_.now()) - instant;
    if (!close_round(lateness, arrival, needed_lead)) return void_sample;
    return seconds;
  }

  void collect(Result& result) override;

  // Only the first call of a batch would start in step.
  bool allows_batches() const override { return false; }

 private:
  struct Tally {
    std::uint64_t last_arrivals = 0;
    std::uint64_t late_starts = 0;
    double clock_error = 0;
    stats_detail::Samples early{};
    stats_detail::Samples skew{};
  };

  Tally& tally() { return tallies_[point_]; }

  // The time at which the last rank got here.
  double agree_on_now();

  // Returns when the wait really ended.
  double wait_for(double instant) const;

  // Returns whether every rank started on time.
  bool close_round(double lateness, double arrival, double needed_lead);

  // The lead grows fourfold in a round at most, so this reaches that of any network.
  static constexpr int calibration_rounds = 16;
  static constexpr double min_lead_seconds = 1e-6;

  GlobalClock<> clock_;
  double synchronised_;
  double created_ = 0;
  double tolerance_ = 0;
  double lead_ = 10 * min_lead_seconds;  // From the last rank being ready to the start.
  double round_ended_ = 0;
  std::optional<double> arrival_;
  std::vector<Tally> tallies_ = std::vector<Tally>(1);  // One for each point.
  std::size_t point_ = 0;
};

}  // namespace pintick::mpi

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/mpi/global_start.ipp"
#endif
