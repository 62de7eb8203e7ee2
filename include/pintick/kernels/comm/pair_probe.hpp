#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/error.hpp"
#include "pintick/kernels/comm/buffers.hpp"
#include "pintick/kernels/comm/kernel.hpp"
#include "pintick/kernels/comm/point_to_point.hpp"
#include "pintick/kernels/comm/sweep/timing.hpp"
#include "pintick/measure/measurements.hpp"
#include "pintick/measure/scheduler.hpp"
#include "pintick/measure/stop.hpp"
#include "pintick/mpi/collective.hpp"
#include "pintick/mpi/communicator.hpp"
#include "pintick/records/result.hpp"
#include "pintick/records/series.hpp"

namespace pintick::comm_detail {

// One kernel between two ranks, as the scheduler's only point. No other rank takes part.
template <class Kernel>
class PairMeasurement : public Measurements {
 public:
  PairMeasurement(const mpi::KernelSetting& setting, int iterations, int samples)
      : kernel_(setting),
        comm_(setting.comm),
        peer_(setting.peer),
        iterations_(iterations),
        samples_(static_cast<std::uint64_t>(std::max(samples, 1))) {}

  double sample(std::size_t /*point*/) override {
    wait_for_peer(comm_, peer_);
    const double seconds = time_back_to_back(kernel_, iterations_) / iterations_;
    ++taken_;
    // The higher rank's time includes waiting for the lower one to start.
    return mpi::rank(comm_) < peer_ ? seconds : 0;
  }

  std::uint64_t more(std::size_t /*point*/, const Progress& /*progress*/) override {
    return samples_ - taken_;
  }

  void agree(std::vector<double>& values) override {
    constexpr int tag = 3;  // The kernels and wait_for_peer have the lower ones.
    const int count = static_cast<int>(values.size());
    std::vector<double> peer_values(values.size());
    MPI_Sendrecv(values.data(), count, MPI_DOUBLE, peer_, tag, peer_values.data(), count,
                 MPI_DOUBLE, peer_, tag, comm_, MPI_STATUS_IGNORE);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = std::max(values[i], peer_values[i]);
  }

 private:
  Kernel kernel_;
  MPI_Comm comm_;
  int peer_;
  int iterations_;
  std::uint64_t samples_;
  std::uint64_t taken_ = 0;
};

}  // namespace pintick::comm_detail

namespace pintick::mpi {

// Quick measurements between any two ranks, for surveying many links. Making one is collective.
// After that only the two ranks call, each naming the other, so disjoint pairs can run at once.
// Both get the same point. It has `samples` samples, or fewer but at least one if `seconds` pass.
// A `peer` that is not another rank of the communicator throws Error.
class PairProbe {
 public:
  // `bytes` is the size of bandwidth's messages. Throws AgreedError unless it is 8 B to under 2
  // GiB.
  explicit PairProbe(MPI_Comm comm, std::size_t bytes = 256 << 10);

  // Half the round trip of 8 bytes, in seconds.
  Point latency(int peer, double seconds, int samples = 15);

  // From the lower rank to the higher, in B/s. Each window includes one round trip's latency.
  Point bandwidth(int peer, double seconds, int samples = 7, int window = 8);

 private:
  static constexpr std::size_t small_bytes = 8;

  template <class Kernel>
  Summary sample(const KernelSetting& setting, int iterations, double seconds, int samples) {
    const int this_rank = rank(comm_);
    const int peer = setting.peer;
    if (peer == this_rank || peer < 0 || peer >= size(comm_)) {
      throw Error("rank " + std::to_string(this_rank) + " cannot probe rank " +
                  std::to_string(peer) + "; name another rank of the communicator");
    }
    comm_detail::PairMeasurement<Kernel> measurement(setting, iterations, samples);
    // The first message between two ranks may have to set up their connection.
    Latency({comm_, setting.bytes, *buffers_, 1, peer})();

    SchedulerOptions options;
    options.interleaving = Interleaving::whole_passes;
    options.budget = seconds;
    options.evidence = false;  // Reading it would take longer than the probe.
    Scheduler scheduler(measurement, 1, options);
    scheduler.run();
    return scheduler.time(0);
  }

  std::size_t bytes_;
  std::optional<Buffers> buffers_;
  Communicator comm_;
};

}  // namespace pintick::mpi

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/comm/pair_probe.ipp"
#endif
