#pragma once

#include <algorithm>
#include <string>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/communication.hpp"
#include "pintick/records/report.hpp"
#include "profiles/rules/evidence.hpp"

namespace pintick {
namespace rules_detail {

// The share of the point-to-point bytes that left their host, as far as the profile lists them.
inline double share_between_hosts(const Profile& profile) {
  double all = 0;
  double between = 0;
  const auto host_of = [&](int rank) {
    const auto index = static_cast<std::size_t>(rank);
    return index < profile.ranks.size() ? profile.ranks[index].host : "";
  };
  for (const Traffic& pair : profile.traffic) {
    all += pair.from != pair.to ? pair.bytes : 0;
    between += host_of(pair.from) != host_of(pair.to) ? pair.bytes : 0;
  }
  return all > 0 ? between / all : 0;
}

// The name of an active InfiniBand adapter, if every host has one.
inline std::string adapter_on_all_hosts(const Report& report) {
  std::string name;
  for (const Layout& layout : report.layouts) {
    const auto active = std::find_if(layout.nics.begin(), layout.nics.end(),
                                     [](const Device& nic) { return nic.port > 0; });
    if (active == layout.nics.end()) return "";
    name = active->name;
  }
  return name;
}

inline Findings tcp_payload(const Report& report) {
  using catalogue::SlowTransport;
  if (!report.profile || report.profile->ranks.size() < 2) return {};
  const Profile& profile = *report.profile;
  using records_detail::RankValues;
  const auto total = [&](std::optional<double> RankValues::* metric) {
    double sum = 0;
    for (const RankProfile& rank : profile.ranks) sum += (rank.metrics.*metric).value_or(0);
    return sum;
  };
  const double tcp = total(&RankValues::tcp_bytes);
  const double payload = total(&RankValues::sent_bytes) + total(&RankValues::collective_bytes);
  const auto hosts = static_cast<double>(report.hosts.size());
  const double between_hosts = total(&RankValues::sent_bytes) * share_between_hosts(profile) +
                               total(&RankValues::collective_bytes) * (1 - 1 / hosts);
  // Past what MPI's headers and forwarding could add, the sockets are the program's own.
  const double most = SlowTransport::forwarding_factor * total(&RankValues::volume_bytes) +
                      SlowTransport::header_bytes * total(&RankValues::mpi_calls);
  if (tcp < std::max(SlowTransport::min_bytes,
                     SlowTransport::tcp_share * (hosts > 1 ? between_hosts : payload)) ||
      tcp > most) {
    return {};
  }
  const std::string adapter = hosts > 1 ? adapter_on_all_hosts(report) : "";
  const std::string faster = hosts == 1         ? "though all ranks are on one host"
                             : !adapter.empty() ? "though " + adapter + " is active"
                                                : "and no faster adapter was found on every host";
  double share = 0;
  for (const RankProfile& rank : profile.ranks) share += rank.mpi_seconds.value_or(0);
  share /= profile.run.seconds.mean * static_cast<double>(profile.ranks.size());
  const bool needless = hosts == 1 || !adapter.empty();
  return with_lost_share(
      SlowTransport::warning_if(
          needless && share >= SlowTransport::mpi_share,
          text::format(
              "The ranks received %s over TCP for %s of MPI payload, %s. MPI takes %s of the "
              "run.",
              text::bytes(tcp).c_str(), text::bytes(payload).c_str(), faster.c_str(),
              text::percent(share).c_str()),
          needless
              ? "Remove the setting that forces TCP: `--mca btl`, OMPI_MCA_btl, UCX_TLS, "
                "FI_PROVIDER or MPIR_CVAR_NOLOCAL. Or use an MPI that is built for this hardware."
              : "Use as few hosts as the job fits on.",
          needless ? "A setting or the build of MPI leaves out the faster transport." : ""),
      share);
}

}  // namespace rules_detail
}  // namespace pintick
