#pragma once

#include <cmath>
#include <type_traits>
#include <utility>

#include "pintick/base/error.hpp"
#include "pintick/base/finite.hpp"
#include "pintick/clock/clock_info.hpp"
#include "pintick/clock/clock_policy.hpp"
#include "pintick/clock/monotonic_clock.hpp"
#include "pintick/group/sleep.hpp"
#include "pintick/mpi/clock_model.hpp"
#include "pintick/mpi/collective.hpp"
#include "pintick/mpi/communicator.hpp"
#include "pintick/records/result.hpp"

namespace pintick::mpi {

// Rank 0's clock, readable on every rank of a communicator without communication. Making one and
// synchronise() are collective.
template <class Clock = MonotonicClock>
class GlobalClock {
 public:
  // Where there are several clocks, it waits `drift_seconds` to see how they drift.
  explicit GlobalClock(MPI_Comm comm, Clock clock = {}, double drift_seconds = 0.05)
      : clock_(std::move(clock)) {
    agree(comm, [&] {
      if (!base_detail::is_finite(drift_seconds) || drift_seconds < 0 || drift_seconds > 3600) {
        throw Error("the wait for clock drift must be from 0 to 3600 seconds");
      }
      info_ = clock_info(clock_);
      // A clock that counts from 1970 loses a quarter of a microsecond to rounding.
      resolution_ = info_.resolution + std::fabs(local()) * 0x1p-51;
    });
    MPI_Allreduce(MPI_IN_PLACE, &resolution_, 1, MPI_DOUBLE, MPI_MAX, comm);
    find_owners(comm);
    synchronise();
    if (clocks_ > 1 && drift_seconds > 0) {
      group_detail::sleep_for(drift_seconds);
      synchronise();
    }
  }

  // Measures the offsets again, down a binomial tree, and refines the drift. now() may step by up
  // to the error that it had.
  void synchronise() {
    if (clocks_ == 1) return;
    if (!owners_.empty()) {
      const int this_rank = rank(owners_);
      for (long long stride = 1; stride < clocks_; stride *= 2) {
        if (this_rank < stride && this_rank + stride < clocks_)
          serve_child(static_cast<int>(this_rank + stride));
        if (this_rank >= stride && this_rank < 2 * stride)
          estimate_offset(static_cast<int>(this_rank - stride));
      }
    }
    if (!sharers_.empty()) MPI_Bcast(&model_, sizeof model_, MPI_BYTE, 0, sharers_);
  }

  double now() const { return to_global(local()); }
  // This rank's own clock, in seconds.
  double local() const {
    const auto reading = clock_.now();
    return clock_detail::seconds_between(clock_, decltype(reading){}, reading);
  }
  double to_global(double local_seconds) const {
    return local_seconds + model_.offset(local_seconds);
  }

  // What to add to this rank's clock now.
  double offset() const { return model_.offset(local()); }
  // The true offset is within this of offset(). It grows until the next synchronise(), and is 0
  // on ranks that read the same clock as rank 0.
  double error() const { return model_.error(local()); }
  // Seconds that rank 0's clock gains on this rank's in each second.
  double drift() const { return model_.drift(); }
  // How many different clocks the ranks read.
  int clocks() const { return clocks_; }
  const ClockInfo& info() const { return info_; }

 private:
  // The quickest exchange sets the error, and among this many one is seldom delayed.
  static constexpr int exchanges = 40;

  // Each clock is owned by the lowest rank that reads it, and only owners synchronise.
  void find_owners(MPI_Comm comm) {
    // Other clocks have an origin or a calibration for each process.
    if constexpr (std::is_same_v<Clock, MonotonicClock>) {
      sharers_ = Communicator::same_host(comm);
      if (!reads_same_clock(sharers_)) sharers_ = {};
    }
    const bool owner = sharers_.empty() || rank(sharers_) == 0;
    owners_ = Communicator::split(comm, owner ? 0 : MPI_UNDEFINED);
    clocks_ = owner ? 1 : 0;
    MPI_Allreduce(MPI_IN_PLACE, &clocks_, 1, MPI_INT, MPI_SUM, comm);
  }

  // Containers on one host can have clocks of their own. On one clock, no reading from before a
  // collective is later than any reading from after it.
  bool reads_same_clock(MPI_Comm host) const {
    int is_same_clock = 1;
    for (int attempt = 0; attempt < 4; ++attempt) {
      double latest_before = local();
      MPI_Allreduce(MPI_IN_PLACE, &latest_before, 1, MPI_DOUBLE, MPI_MAX, host);
      if (local() < latest_before) is_same_clock = 0;
    }
    MPI_Allreduce(MPI_IN_PLACE, &is_same_clock, 1, MPI_INT, MPI_MIN, host);
    return is_same_clock != 0;
  }

  // The request is as long as the reply, so that both take the same time.
  void serve_child(int child) const {
    for (int i = 0; i < exchanges; ++i) {
      double message[2] = {};
      MPI_Recv(message, 2, MPI_DOUBLE, child, 0, owners_, MPI_STATUS_IGNORE);
      const double reading = local();
      message[0] = to_global(reading);
      message[1] = model_.error(reading);
      MPI_Send(message, 2, MPI_DOUBLE, child, 0, owners_);
    }
  }

  void estimate_offset(int parent) {
    mpi_detail::OffsetBounds bounds(model_);
    for (int i = 0; i < exchanges; ++i) {
      double message[2] = {};
      const double sent = local();
      MPI_Send(message, 2, MPI_DOUBLE, parent, 0, owners_);
      MPI_Recv(message, 2, MPI_DOUBLE, parent, 0, owners_, MPI_STATUS_IGNORE);
      bounds.add(sent, message[0], message[1], local());
    }
    model_.add(bounds.estimate(resolution_));
  }

  mutable Clock clock_;
  ClockInfo info_;
  double resolution_ = 0;  // The coarsest of any rank.
  Communicator sharers_;   // The ranks that read this rank's clock; empty if it is alone in that.
  Communicator owners_;
  int clocks_ = 1;
  mpi_detail::ClockModel model_;
};

}  // namespace pintick::mpi
