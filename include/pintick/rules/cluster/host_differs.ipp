#pragma once

#include <algorithm>
#include <cstddef>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/cluster.hpp"
#include "pintick/rules/cluster/host_differs.hpp"
#include "pintick/topology/job.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE Settings collect_settings(const std::vector<records_detail::HostSetup>& hosts) {
  constexpr double unlimited = 0x1p60;
  Settings all;
  for (const records_detail::HostSetup& setup : hosts) {
    for (const auto& word : setup.words) all[word.name].push_back({setup.host, word.value});
    for (const auto& amount : setup.amounts) {
      all[amount.name].push_back(
          {setup.host, amount.value >= unlimited ? "unlimited" : text::bytes(amount.value),
           amount.value});
    }
    for (const records_detail::Port& port : setup.ports) {
      all["state of port " + port.name].push_back(
          {setup.host, port.state, port.active ? 1.0 : 0.0});
      if (port.active && port.gigabits > 0) {
        all["rate of port " + port.name].push_back(
            {setup.host, text::exact(port.gigabits) + " Gb/s", port.gigabits});
      }
    }
  }
  return all;
}

PINTICK_INLINE bool is_equivalent(const Setting& a, const Setting& b) {
  if (a.amount < 0 || b.amount < 0) return a.text == b.text;
  return std::min(a.amount, b.amount) >=
         (1 - catalogue::HostDiffers::amount_share) * std::max(a.amount, b.amount);
}

PINTICK_INLINE std::vector<std::vector<Setting>> group_equivalent_settings(
    std::vector<Setting> hosts) {
  std::stable_sort(hosts.begin(), hosts.end(),
                   [](const Setting& a, const Setting& b) { return a.amount > b.amount; });
  std::vector<std::vector<Setting>> groups;
  for (const Setting& host : hosts) {
    auto group = std::ranges::find_if(
        groups, [&](const std::vector<Setting>& other) { return is_equivalent(other[0], host); });
    if (group == groups.end()) group = groups.emplace(group);
    group->push_back(host);
  }
  std::stable_sort(groups.begin(), groups.end(),
                   [](const auto& a, const auto& b) { return a.size() > b.size(); });
  return groups;
}

PINTICK_INLINE Finding make_host_differs_finding(const std::string& name,
                                                 const std::vector<Setting>& outliers,
                                                 const Setting& majority,
                                                 const std::string& others) {
  std::vector<std::string> hosts;
  hosts.reserve(outliers.size());
  for (const Setting& setting : outliers) hosts.push_back(setting.host);
  return catalogue::HostDiffers::warning_if(
      outliers[0].amount <= majority.amount,
      "On " + topology_detail::some_of(hosts) + ", " + name + " is " + outliers[0].text +
          ", against " + majority.text + ' ' + others + '.',
      "Ask the administrators whether that is meant. Until then, time nothing across both kinds.",
      "", hosts);
}

// Two groups of one size, with values of which neither is the better.
inline Finding make_even_split_finding(const std::string& name, const std::vector<Setting>& first,
                                       const std::vector<Setting>& second) {
  std::vector<std::string> all;
  std::vector<std::string> parts;
  for (const std::vector<Setting>* group : {&first, &second}) {
    std::vector<std::string> hosts;
    hosts.reserve(group->size());
    for (const Setting& setting : *group) hosts.push_back(setting.host);
    parts.push_back(group->front().text + " on " + topology_detail::some_of(hosts));
    all.insert(all.end(), hosts.begin(), hosts.end());
  }
  return catalogue::HostDiffers::warning(
      "The hosts are divided: " + name + " is " + text::join(parts, ", and ") + '.',
      "Ask the administrators which is meant. Until then, time nothing across both kinds.", "",
      all);
}

inline std::size_t count_active_ports(const records_detail::HostSetup& setup, bool rdma_only) {
  return static_cast<std::size_t>(std::ranges::count_if(
      setup.ports, [&](const auto& port) { return port.active && (port.rdma || !rdma_only); }));
}

PINTICK_INLINE Findings
diagnose_host_differences(const std::vector<records_detail::HostSetup>& hosts) {
  std::map<std::string, const records_detail::HostSetup*> named;
  for (const records_detail::HostSetup& setup : hosts) named[setup.host] = &setup;
  Findings found;
  bool port_down = false;
  const auto add = [&](const std::string& name, const std::vector<Setting>& values) {
    const auto groups = group_equivalent_settings(values);
    for (std::size_t i = 1; i < groups.size(); ++i) {
      if (groups[i].size() == groups[0].size() && groups[i][0].amount < 0) {
        found.push_back(make_even_split_finding(name, groups[0], groups[i]));
        continue;
      }
      Finding finding = make_host_differs_finding(
          name, groups[i], groups[0][0], "on " + text::count(groups[0].size(), "other host"));
      if (name.starts_with("state of port")) {
        // Its cable may only be in another port.
        const std::size_t majority = count_active_ports(*named[groups[0][0].host], false);
        const auto has_enough = [&](const Setting& outliers) {
          return count_active_ports(*named[outliers.host], false) >= majority;
        };
        if (std::ranges::all_of(groups[i], has_enough)) finding.severity = Severity::note;
        port_down = port_down || finding.severity != Severity::note;
      }
      found.push_back(finding);
    }
  };
  for (const auto& [name, values] : collect_settings(hosts)) add(name, values);
  if (port_down) return found;

  // An adapter that is gone has no state.
  std::vector<Setting> counts;
  for (const records_detail::HostSetup& setup : hosts) {
    const std::size_t count = count_active_ports(setup, true);
    counts.push_back({setup.host, std::to_string(count), static_cast<double>(count)});
  }
  add("the number of active RDMA ports", counts);
  return found;
}

PINTICK_INLINE Findings diagnose_port_errors(const records_detail::HostSetup& earlier,
                                             const records_detail::HostSetup& later) {
  Findings found;
  for (const records_detail::Port& port : later.ports) {
    const auto before = std::ranges::find_if(
        earlier.ports, [&](const auto& other) { return other.name == port.name; });
    if (before == earlier.ports.end()) continue;
    std::vector<std::string> increases;
    bool is_warning = false;
    for (const auto& count : port.errors) {
      const double rise = count.value - before->errors.get(count.name, count.value);
      if (rise <= 0) continue;
      increases.push_back(count.name + " by " + text::exact(rise));
      is_warning = is_warning || rise >= catalogue::HostDiffers::min_error_count ||
                   count.name == "link_downed";
    }
    if (increases.empty()) continue;
    found.push_back(catalogue::HostDiffers::warning_if(
        is_warning,
        "On " + later.host + ", the error counts of port " + port.name +
            " rose during the survey: " + text::join(increases, ", ") + '.',
        "Have its cable and its switch port checked.", "A loose or failing cable or transceiver.",
        {later.host}));
  }
  return found;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
