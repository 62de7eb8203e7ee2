#pragma once

#include <set>

#include "pintick/base/text.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/kernels/comm/sweep/rank_record.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::comm_detail {

PINTICK_INLINE std::size_t count_hosts(const std::vector<RankRecord>& records, std::size_t ranks) {
  std::set<std::string> hosts;
  for (std::size_t i = 0; i < ranks; ++i) hosts.insert(records[i].result.host);
  return hosts.size();
}

PINTICK_INLINE std::string shared_by(const Cpu& a, const Cpu& b) {
  if (a.core == b.core) return "core";
  if (a.l3 == b.l3 && a.l3 >= 0) return "cache";
  return a.package == b.package ? "socket" : "host";
}

PINTICK_INLINE std::string shared_by(const RankRecord& a, const RankRecord& b,
                                     const std::vector<Cpu>& cpus) {
  if (a.result.host != b.result.host) return "network";
  std::set<std::string> kinds;
  for (const Cpu& first : cpus) {
    if (!a.seen_on.contains(first.id)) continue;
    for (const Cpu& second : cpus) {
      if (b.seen_on.contains(second.id)) kinds.insert(shared_by(first, second));
    }
  }
  return kinds.empty() ? "host" : kinds.size() == 1 ? *kinds.begin() : "varying";
}

PINTICK_INLINE std::string shared_by_pairs(const std::vector<RankRecord>& records,
                                           std::size_t ranks, const std::vector<Cpu>& cpus) {
  std::set<std::string> kinds;
  std::vector<std::string> each;
  for (std::size_t i = 0; i < ranks; i += 2) {
    const std::string kind = shared_by(records[i], records[i + 1], cpus);
    kinds.insert(kind);
    each.push_back(text::format("%d-%d ", records[i].result.rank, records[i + 1].result.rank) +
                   kind);
  }
  return kinds.size() == 1 ? *kinds.begin() : text::join(each, ", ");
}

PINTICK_INLINE Findings pairs_on_one_cpu(const std::vector<RankRecord>& records) {
  for (std::size_t i = 0; i + 1 < records.size(); i += 2) {
    const RankRecord& a = records[i];
    const RankRecord& b = records[i + 1];
    if (a.result.host != b.result.host || a.seen_on.size() != 1 || a.seen_on != b.seen_on) continue;
    return {catalogue::RanksOverlap::warning(
        text::format("Ranks %d and %d both ran on CPU %d of ", a.result.rank, b.result.rank,
                     a.seen_on.front()) +
            a.result.host + '.',
        "Give each rank a core of its own, with --policy scatter or the launcher's binding.",
        "They take turns, so the figures show the scheduler and not the transport.",
        {a.result.host})};
  }
  return {};
}

}  // namespace pintick::comm_detail
PINTICK_DETAIL_END_UNTIMED
