#pragma once

#include <cstddef>
#include <map>
#include <set>

#include "pintick/base/text.hpp"
#include "pintick/catalogue/cluster.hpp"
#include "pintick/rules/cluster/shared_switch.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

// The hosts under each switch, from Slurm's "root.leaf.host" of each host. Empty if a launcher has
// copied one host's variable to the others.
inline std::map<std::string, std::set<int>> group_hosts_by_switch(
    const std::vector<std::string>& addresses) {
  std::map<std::string, std::set<int>> hosts_of_switch;
  if (std::set<std::string>(addresses.begin(), addresses.end()).size() < addresses.size())
    return hosts_of_switch;
  for (std::size_t host = 0; host < addresses.size(); ++host) {
    const std::vector<std::string> path = text::split(addresses[host], '.');
    for (std::size_t i = 0; i + 1 < path.size(); ++i)
      hosts_of_switch[path[i]].insert(static_cast<int>(host));
  }
  return hosts_of_switch;
}

PINTICK_INLINE std::vector<std::string> find_shared_switches(
    const std::vector<LinkSample>& slow, const std::vector<std::string>& addresses) {
  const double min_link_count =
      catalogue::SlowLink::whole_host_share * static_cast<double>(slow.size());
  std::map<int, double> links_of;
  for (const LinkSample& link : slow) {
    if (++links_of[link.from] >= min_link_count || ++links_of[link.to] >= min_link_count)
      return {};  // One host's.
  }
  std::vector<std::string> names;
  std::size_t min_host_count = addresses.size() - 1;
  for (const auto& [name, hosts] : group_hosts_by_switch(addresses)) {
    double touching = 0;
    for (const LinkSample& link : slow)
      touching += hosts.count(link.from) + hosts.count(link.to) > 0 ? 1 : 0;
    if (slow.empty() || touching < min_link_count || hosts.size() > min_host_count) continue;
    if (hosts.size() < min_host_count) names.clear();
    min_host_count = hosts.size();
    names.push_back(name);
  }
  return names;
}

PINTICK_INLINE void annotate_shared_switch(Findings& findings, const std::vector<LinkSample>& slow,
                                           const std::vector<std::string>& addresses) {
  const std::vector<std::string> names = find_shared_switches(slow, addresses);
  if (names.empty()) return;
  const std::string switches =
      (names.size() > 1 ? "switches " : "switch ") + text::join(names, " and ");
  for (Finding& finding : findings) {
    if (finding.id == catalogue::NotSurveyed::id) continue;
    finding.message += " The slow links share " + switches + '.';
    if (finding.id != catalogue::SlowLink::id) continue;
    finding.cause = "The " + switches + " or its uplink, rather than each host's own link.";
    finding.advice = "Keep off " + switches + ", and have its ports and uplinks checked.";
  }
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
