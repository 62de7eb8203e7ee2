#pragma once

#include <cstddef>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/rules/cluster/slow_link.hpp"

// Which suspects of a link survey to measure again, and what their repeats say of the network.
namespace pintick::rules_detail {

// How many suspects, from the first on. None can be judged without a healthy link as a control.
std::size_t count_suspects_to_repeat(const LinkSuspects& found, std::size_t surveyed);

// The slow links of the suspects that their repeats confirmed, since congestion adds others. It is
// all of them if none was confirmed, or if the repeats were only a sample.
std::vector<LinkSample> select_confirmed_links(const LinkSuspects& found, std::size_t surveyed,
                                               const std::vector<Findings>& repeated);

// `repeated` holds what diagnose_slow_link made of each suspect that was measured again, from the
// first on.
Findings diagnose_repeated_links(const LinkSuspects& found, std::size_t surveyed,
                                 const std::vector<Findings>& repeated);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/cluster/repeated_links.ipp"
#endif
