#pragma once

#include <algorithm>
#include <set>

#include "pintick/base/text.hpp"
#include "pintick/catalogue/cluster.hpp"
#include "pintick/rules/cluster/repeated_links.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

// Whether so many of the `surveyed` pairs are slow that the cause is the network's shape or the
// survey's own traffic.
inline bool are_slow_pairs_widespread(const LinkSuspects& found, std::size_t surveyed) {
  using Tiers = catalogue::NetworkTiers;
  return static_cast<double>(found.slow_pairs) >
         std::max(Tiers::few_pairs, Tiers::slow_share * static_cast<double>(surveyed));
}

PINTICK_INLINE std::size_t count_suspects_to_repeat(const LinkSuspects& found,
                                                    std::size_t surveyed) {
  // The worst few pairs are enough to tell the network's shape from the survey's traffic.
  constexpr std::size_t sampled_pairs = 8;
  if (found.healthy.empty()) return 0;
  if (!are_slow_pairs_widespread(found, surveyed)) return found.suspects.size();
  const std::size_t hosts = found.suspects.size() - found.slow_pairs;
  return hosts + std::min(found.slow_pairs, sampled_pairs);
}

PINTICK_INLINE std::vector<LinkSample> select_confirmed_links(
    const LinkSuspects& found, std::size_t surveyed, const std::vector<Findings>& repeated) {
  std::vector<LinkSample> links;
  std::set<int> hosts;
  for (std::size_t i = 0; i < repeated.size(); ++i) {
    if (repeated[i].empty()) continue;
    const LinkSuspect& suspect = found.suspects[i];
    if (suspect.whole_host) {
      hosts.insert(suspect.links[0].from);
    } else if (are_slow_pairs_widespread(found, surveyed)) {
      return found.slow_links;
    } else {
      links.push_back(suspect.links[0]);
    }
  }
  for (const LinkSample& link : found.slow_links) {
    if (hosts.count(link.from) + hosts.count(link.to) > 0) links.push_back(link);
  }
  return links.empty() ? found.slow_links : links;
}

PINTICK_INLINE Findings diagnose_repeated_links(const LinkSuspects& found, std::size_t surveyed,
                                                const std::vector<Findings>& repeated) {
  const bool widespread = are_slow_pairs_widespread(found, surveyed);
  Findings findings;
  std::size_t cleared = 0;
  std::size_t pairs_sampled = 0;
  std::size_t pairs_confirmed = 0;
  for (std::size_t i = 0; i < repeated.size(); ++i) {
    if (repeated[i].empty()) ++cleared;
    if (widespread && !found.suspects[i].whole_host) {
      ++pairs_sampled;
      pairs_confirmed += repeated[i].size();
    } else {
      findings.insert(findings.end(), repeated[i].begin(), repeated[i].end());
    }
  }

  if (cleared > 0) {
    findings.push_back(catalogue::PassingCongestion::note(
        text::count(cleared, "suspect") +
            " looked slow while all pairs sent at once, but not alone.",
        "No host is to blame. If it matters to your job, ask for hosts on one switch.",
        "Links shared between switches, or other jobs' traffic."));
  }
  if (pairs_confirmed > 0) {
    findings.push_back(catalogue::NetworkTiers::note(
        text::format("%zu of %zu pairs are much slower than the rest, and %zu of the %zu worst "
                     "are so alone too.",
                     found.slow_pairs, surveyed, pairs_confirmed, pairs_sampled),
        "See the link matrix in --format html, and ask for hosts on one switch.",
        "The hosts lie in distant parts of the network."));
  }
  if (!widespread && repeated.size() < found.suspects.size()) {
    findings.push_back(catalogue::NotSurveyed::note(
        text::count(found.suspects.size() - repeated.size(), "suspect link") +
            " could not be measured again in time.",
        "Allow more time."));
  }
  return findings;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
