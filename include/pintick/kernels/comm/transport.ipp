#pragma once

#include <algorithm>
#include <vector>

#include "pintick/catalogue/communication.hpp"
#include "pintick/kernels/comm/transport.hpp"
#include "pintick/mpi/collective.hpp"
#include "pintick/mpi/mpi_group.hpp"
#include "pintick/os/procfs/host_setup.hpp"
#include "pintick/os/procfs/tcp_bytes.hpp"
#include "pintick/records/host_setup.hpp"
#include "pintick/rules/cluster/transport.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::comm_detail {

// Passes a payload round the ranks of `ring`, and gives the share of it that this rank's sockets
// received. Negative for a ring of one. A payload of its own serves any kernel, a barrier too.
inline double tcp_share_in(MPI_Comm ring) {
  constexpr int message_bytes = 256 << 10;
  constexpr int messages =
      static_cast<int>(2 * catalogue::SlowTransport::min_bytes / message_bytes);
  const int ranks = mpi::size(ring);
  if (ranks < 2) return -1;
  const int this_rank = mpi::rank(ring);
  std::vector<char> sent(message_bytes);
  std::vector<char> received(message_bytes);
  const auto before = static_cast<double>(os_detail::tcp_bytes_received().value_or(0));
  MPI_Barrier(ring);  // Nothing may arrive before it is counted.
  for (int i = 0; i < messages; ++i) {
    MPI_Sendrecv(sent.data(), message_bytes, MPI_BYTE, (this_rank + 1) % ranks, 0, received.data(),
                 message_bytes, MPI_BYTE, (this_rank + ranks - 1) % ranks, 0, ring,
                 MPI_STATUS_IGNORE);
  }
  const auto after = static_cast<double>(os_detail::tcp_bytes_received().value_or(0));
  return std::max(0.0, after - before) / (messages * message_bytes);
}

}  // namespace pintick::comm_detail

namespace pintick::mpi {

PINTICK_INLINE void add_transport(MPI_Comm comm, Report& report) {
  if (size(comm) < 2) return;
  int countable = os_detail::tcp_bytes_received() ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &countable, 1, MPI_INT, MPI_MIN, comm);
  std::vector<rules_detail::HostTransport> hosts;
  if (countable != 0) {
    const auto host = Communicator::same_host(comm);
    const auto leaders = Communicator::split(comm, rank(host) == 0 ? 0 : MPI_UNDEFINED);
    rules_detail::HostTransport local{host_name(), comm_detail::tcp_share_in(host)};
    MPI_Allreduce(MPI_IN_PLACE, &local.within_share, 1, MPI_DOUBLE, MPI_MAX, host);
    if (!leaders.empty()) {
      local.between_share = comm_detail::tcp_share_in(leaders);
      for (const records_detail::Port& port : os_detail::network_ports()) {
        if (port.rdma && port.active) local.adapter = port.name;
      }
      hosts = gather(leaders, local);
    }
    mpi_detail::MpiGroup(comm).sleeping_barrier();
  }
  if (rank(comm) == 0) rules_detail::diagnose_transport(hosts, report);
}

}  // namespace pintick::mpi
PINTICK_DETAIL_END_UNTIMED
