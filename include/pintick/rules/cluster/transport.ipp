#pragma once

#include <cstddef>

#include "pintick/base/text.hpp"
#include "pintick/catalogue/cluster.hpp"
#include "pintick/catalogue/communication.hpp"
#include "pintick/rules/cluster/transport.hpp"
#include "pintick/topology/job.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

struct TcpUse {
  std::vector<std::string> hosts;  // Those that received over TCP.
  std::size_t measured = 0;

  TcpUse(const std::vector<HostTransport>& all, double HostTransport::* share) {
    for (const HostTransport& host : all) {
      measured += host.*share >= 0 ? 1 : 0;
      if (host.*share >= catalogue::SlowTransport::tcp_share) hosts.push_back(host.host);
    }
  }

  std::string describe(const std::string& fallback) const {
    if (hosts.empty()) return fallback;
    return hosts.size() == measured ? "TCP" : "TCP on " + topology_detail::some_of(hosts);
  }
};

PINTICK_INLINE void diagnose_transport(const std::vector<HostTransport>& hosts, Report& report) {
  const TcpUse within(hosts, &HostTransport::within_share);
  const TcpUse between(hosts, &HostTransport::between_share);
  std::vector<std::string> parts;
  if (within.measured > 0)
    parts.push_back(within.describe("shared memory or an adapter") + " within a host");
  if (between.measured > 0)
    parts.push_back(between.describe("an adapter without TCP") + " between hosts");
  report.about.transport = parts.empty() ? "unknown" : text::join(parts, ", and ");
  if (parts.empty()) return;

  const std::string settings =
      "Look for a setting that forces TCP (--mca btl or pml, UCX_TLS, FI_PROVIDER, I_MPI_FABRICS)";
  if (!within.hosts.empty()) {
    report.findings.push_back(catalogue::SlowTransport::warning(
        "MPI moves messages between the ranks of one host over TCP, on " +
            topology_detail::some_of(within.hosts) + ", though they share memory.",
        settings + ", and remove it.", "", within.hosts));
  }
  if (!between.hosts.empty()) {
    std::vector<const HostTransport*> equipped;
    for (const HostTransport& host : hosts) {
      if (!host.adapter.empty()) equipped.push_back(&host);
    }
    const bool has_rdma_pair = equipped.size() > 1;
    report.findings.push_back(catalogue::SlowTransport::warning_if(
        has_rdma_pair,
        "MPI moves messages between hosts over TCP" +
            (has_rdma_pair ? ", though " + text::count(equipped.size(), "host") +
                                 " have an active RDMA port, such as " + equipped[0]->adapter +
                                 " on " + equipped[0]->host + '.'
                           : ". No two of them show an active RDMA port."),
        has_rdma_pair
            ? settings + ", or use an MPI that is built for the adapter."
            : "Nothing, if Ethernet is all there is. In a container, pass the adapter in.",
        "", between.hosts));
  }
  if (within.hosts.empty() && (within.measured > 0 || between.hosts.empty())) {
    report.findings.push_back(
        catalogue::Transport::note("MPI uses " + report.about.transport + '.'));
  }
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
