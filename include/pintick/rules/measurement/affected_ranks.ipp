#pragma once

#include <cstddef>

#include "pintick/base/finite.hpp"
#include "pintick/base/text.hpp"
#include "pintick/rules/measurement/affected_ranks.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE AffectedRanks::AffectedRanks(const std::vector<RankResult>& ranks,
                                            double (*score)(const RankResult&)) {
  std::size_t count = 0;
  for (const RankResult& rank : ranks) {
    if (base_detail::is_nan(score(rank)) || score(rank) <= 0) continue;
    ++count;
    if (!worst || score(rank) > score(*worst)) worst = &rank;
    // From the end, as a host's ranks mostly come together.
    std::size_t known = hosts.size();
    while (known > 0 && hosts[known - 1] != rank.host) --known;
    if (known == 0) hosts.push_back(rank.host);
  }
  if (!worst) return;
  who = ranks.size() == 1 ? "The process"
                          : "Rank " + std::to_string(worst->rank) + " on " + worst->host;
  if (count > 1) others = text::format(" This hit %zu of %zu ranks.", count, ranks.size());
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
