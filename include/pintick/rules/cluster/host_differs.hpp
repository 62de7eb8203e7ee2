#pragma once

#include <map>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/host_setup.hpp"

// Compares each host's settings with those of the majority.
namespace pintick::rules_detail {

struct Setting {
  std::string host;
  std::string text;
  double amount = -1;  // Negative for a setting that is only equal or not.
};

// By name, with an entry for each host that reports it.
using Settings = std::map<std::string, std::vector<Setting>>;

Settings collect_settings(const std::vector<records_detail::HostSetup>& hosts);

bool is_equivalent(const Setting& a, const Setting& b);

// Hosts with equivalent values, the largest group first. A tie goes to the larger amount.
std::vector<std::vector<Setting>> group_equivalent_settings(std::vector<Setting> hosts);

// `others` says who has the usual value. More memory or a faster port does no harm.
Finding make_host_differs_finding(const std::string& name, const std::vector<Setting>& outliers,
                                  const Setting& majority, const std::string& others);

Findings diagnose_host_differences(const std::vector<records_detail::HostSetup>& hosts);

// `earlier` and `later` are of one host, before and after the survey's traffic.
Findings diagnose_port_errors(const records_detail::HostSetup& earlier,
                              const records_detail::HostSetup& later);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/cluster/host_differs.ipp"
#endif
