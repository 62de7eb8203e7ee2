#pragma once

#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/report.hpp"

// Names the transport from how much of a known payload each host's sockets received.
namespace pintick::rules_detail {

struct HostTransport {
  std::string host{};
  double within_share = -1;   // Of the payload from its own ranks. Negative if none was sent.
  double between_share = -1;  // Of the payload from another host.
  std::string adapter{};      // An active RDMA port, if it has one.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("host", self.host);
    visit("within_share", self.within_share);
    visit("between_share", self.between_share);
    visit("adapter", self.adapter);
  }
};

void diagnose_transport(const std::vector<HostTransport>& hosts, Report& report);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/cluster/transport.ipp"
#endif
