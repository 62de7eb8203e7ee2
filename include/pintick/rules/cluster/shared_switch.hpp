#pragma once

#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/rules/cluster/slow_link.hpp"

// Whether slow links have a switch in common.
namespace pintick::rules_detail {

// The smallest switches that nearly all `slow` links touch, through more than one of their hosts.
std::vector<std::string> find_shared_switches(const std::vector<LinkSample>& slow,
                                              const std::vector<std::string>& addresses);

void annotate_shared_switch(Findings& findings, const std::vector<LinkSample>& slow,
                            const std::vector<std::string>& addresses);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/cluster/shared_switch.ipp"
#endif
