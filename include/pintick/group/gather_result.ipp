#pragma once

#include <utility>

#include "pintick/group/gather_result.hpp"
#include "pintick/records/thread_place.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::group_detail {

PINTICK_INLINE void gather_result(const Group& group, Result& result) {
  RankResult& local = result.ranks.front();
  local.rank = group.rank();
  local.host = group.host_name();
  for (ThreadPlace& place : result.placement) {
    place.rank = local.rank;
    place.host = local.host;
  }
  result.root = local.rank == 0;
  auto ranks = group.gather(local);
  auto placement = group.concatenate(result.placement);
  if (!result.root) return;
  result.ranks = std::move(ranks);
  result.placement = std::move(placement);
}

}  // namespace pintick::group_detail
PINTICK_DETAIL_END_UNTIMED
