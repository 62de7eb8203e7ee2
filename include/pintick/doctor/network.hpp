#pragma once

#include <memory>

#include "pintick/group/group.hpp"
#include "pintick/kernels/comm/sweep/options.hpp"
#include "pintick/records/report.hpp"

namespace pintick::doctor_detail {

// As mpi::PairProbe, but it returns only the value.
class LinkProbe {
 public:
  virtual ~LinkProbe() = default;
  virtual double measure_latency(int peer, double seconds, int sample_count) = 0;
  virtual double measure_bandwidth(int peer, double seconds, int sample_count) = 0;
};

enum class NetworkSweep { bandwidth_over_sizes, barrier_over_ranks, bandwidth_over_pairs };

// The survey's timed messages, which call MPI directly. All members are collective on `group`.
class Network {
 public:
  virtual ~Network() = default;
  virtual std::unique_ptr<LinkProbe> create_link_probe(const group_detail::Group& group) const = 0;
  // As mpi::add_transport.
  virtual void add_transport(const group_detail::Group& group, Report& report) const = 0;
  virtual Report run_sweep(const group_detail::Group& group, NetworkSweep sweep,
                           const mpi::SweepOptions& options) const = 0;
};

}  // namespace pintick::doctor_detail
