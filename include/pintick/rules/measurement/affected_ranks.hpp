#pragma once

#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/result.hpp"

namespace pintick::rules_detail {

// The ranks that a rule scores above zero, folded into what one finding needs.
struct AffectedRanks {
  const RankResult* worst = nullptr;
  std::vector<std::string> hosts;
  std::string who;     // "Rank 3 on n1", or "The process" when it is alone.
  std::string others;  // A sentence on the rest, if there are any.

  AffectedRanks(const std::vector<RankResult>& ranks, double (*score)(const RankResult&));
};

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/measurement/affected_ranks.ipp"
#endif
