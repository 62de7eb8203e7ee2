#pragma once

#include <memory>

#include "pintick/doctor/mpi/mpi_network.hpp"
#include "pintick/kernels/comm/collectives.hpp"
#include "pintick/kernels/comm/pair_probe.hpp"
#include "pintick/kernels/comm/point_to_point.hpp"
#include "pintick/kernels/comm/sweeps.hpp"
#include "pintick/kernels/comm/transport.hpp"
#include "pintick/mpi/mpi_group.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::doctor_detail {

class MpiLinkProbe final : public LinkProbe {
 public:
  explicit MpiLinkProbe(MPI_Comm comm) : probe_(comm) {}

  double measure_latency(int peer, double seconds, int sample_count) override {
    return probe_.latency(peer, seconds, sample_count).value;
  }
  double measure_bandwidth(int peer, double seconds, int sample_count) override {
    return probe_.bandwidth(peer, seconds, sample_count).value;
  }

 private:
  mpi::PairProbe probe_;
};

class MpiNetwork final : public Network {
 public:
  std::unique_ptr<LinkProbe> create_link_probe(const group_detail::Group& group) const override {
    return std::make_unique<MpiLinkProbe>(mpi_detail::MpiGroup::get_comm(group));
  }

  void add_transport(const group_detail::Group& group, Report& report) const override {
    mpi::add_transport(mpi_detail::MpiGroup::get_comm(group), report);
  }

  Report run_sweep(const group_detail::Group& group, NetworkSweep sweep,
                   const mpi::SweepOptions& options) const override {
    MPI_Comm comm = mpi_detail::MpiGroup::get_comm(group);
    if (sweep == NetworkSweep::bandwidth_over_sizes)
      return mpi::sweep_sizes<mpi::Bandwidth>(comm, options);
    if (sweep == NetworkSweep::barrier_over_ranks)
      return mpi::sweep_ranks<mpi::BarrierKernel>(comm, options);
    return mpi::sweep_pairs(comm, options);
  }
};

PINTICK_INLINE const Network& get_mpi_network() {
  static const MpiNetwork network;
  return network;
}

}  // namespace pintick::doctor_detail
PINTICK_DETAIL_END_UNTIMED
