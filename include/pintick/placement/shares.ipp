#pragma once

#include <algorithm>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/placement/shares.hpp"
#include "pintick/placement/subset.hpp"
#include "pintick/placement/wording.hpp"
#include "pintick/records/layout.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::placement_detail {

PINTICK_INLINE void add_to_group(std::vector<RankGroup>& groups, const CpuSet& cpus,
                                 std::size_t rank) {
  for (RankGroup& group : groups) {
    if (group.cpus == cpus) return group.ranks.push_back(rank);
  }
  groups.push_back({cpus, {rank}});
}

PINTICK_INLINE std::size_t count_ranks(const std::vector<RankGroup>& groups) {
  std::size_t ranks = 0;
  for (const RankGroup& group : groups) ranks += group.ranks.size();
  return ranks;
}

PINTICK_INLINE std::vector<const CpuSet*> mask_of_each_rank(const std::vector<RankGroup>& groups) {
  std::vector<const CpuSet*> masks(count_ranks(groups));
  for (const RankGroup& group : groups) {
    for (const std::size_t rank : group.ranks) masks[rank] = &group.cpus;
  }
  return masks;
}

PINTICK_INLINE CpuSet all_cpus(const std::vector<RankGroup>& groups) {
  CpuSet all;
  for (const RankGroup& group : groups) all = all | group.cpus;
  return all;
}

PINTICK_INLINE std::vector<RankGroup> restrict_groups(const Machine& machine,
                                                      std::vector<RankGroup> groups,
                                                      const Restrictions& restrictions) {
  const CpuSet launched = all_cpus(groups);
  if (restrictions.cpus && !launched.contains(*restrictions.cpus)) {
    throw Error("CPU " + (*restrictions.cpus - launched).str() + " is outside the launch mask " +
                launched.str() + "; choose CPUs inside it" + widening_hint(machine, launched));
  }
  const CpuSet present = ids_of(machine.cpus);
  if (!restrictions.os_cpus.empty() && restrictions.os_cpus.front() > present.back()) {
    throw Error("the OS's CPU " + restrictions.os_cpus.str() +
                " is not on this machine; choose from " + present.str());
  }
  const CpuSet os_cores = widened(machine.cpus, restrictions.os_cpus, Level::core);
  for (RankGroup& group : groups) {
    const CpuSet mask = group.cpus;
    group.cpus = mask & restrictions.cpus.value_or(present) & present;
    if (group.cpus.empty()) {
      throw Error("no CPU is left of the launch mask " + mask.str() + "; choose CPUs inside it" +
                  widening_hint(machine, mask));
    }
    if (!restrictions.subset.empty()) {
      group.cpus = apply_subset(only(machine.cpus, group.cpus), parse_subset(restrictions.subset));
    }
    if (os_cores.contains(group.cpus)) {
      throw Error("nothing is left of CPU " + group.cpus.str() + " after excluding the OS core; " +
                  wording_for(restrictions.caller).keep_os_core + widening_hint(machine, mask));
    }
    group.cpus = group.cpus - os_cores;
  }
  return groups;
}

// The CPUs of each group. A core that is in several groups' masks goes to the group that has the
// fewest CPUs per rank so far.
inline std::vector<Cpus> split_overlaps(const Cpus& ordered, const std::vector<RankGroup>& groups) {
  if (groups.size() == 1) return {only(ordered, groups.front().cpus)};
  std::vector<std::vector<std::size_t>> candidates(
      static_cast<std::size_t>(ids_of(ordered).back()) + 1);
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const int id : groups[group].cpus)
      candidates[static_cast<std::size_t>(id)].push_back(group);
  }
  const auto candidates_for = [&](const Cpu& cpu) -> const std::vector<std::size_t>& {
    return candidates[static_cast<std::size_t>(cpu.id)];
  };
  std::vector<SortKey> keys;
  for (const Cpu& cpu : ordered)
    keys.push_back({{static_cast<int>(candidates_for(cpu).size())}, keys.size()});

  std::vector<Cpus> owned(groups.size());
  const auto cpus_per_rank = [&](std::size_t group) {
    return static_cast<double>(owned[group].size()) /
           static_cast<double>(groups[group].ranks.size());
  };
  for (const Cpu& cpu : sorted_by(ordered, keys)) {
    if (candidates_for(cpu).empty()) continue;
    std::size_t owner = candidates_for(cpu).front();
    for (const std::size_t group : candidates_for(cpu)) {
      const bool holds_sibling = !owned[group].empty() && owned[group].back().core == cpu.core;
      if (holds_sibling || cpus_per_rank(group) < cpus_per_rank(owner)) owner = group;
      if (holds_sibling) break;
    }
    owned[owner].push_back(cpu);
  }
  for (Cpus& cpus : owned) cpus = compact_order(cpus);
  return owned;
}

PINTICK_INLINE std::vector<Cpus> share_out(const Machine& machine,
                                           const std::vector<RankGroup>& groups, Team team,
                                           bool oversubscribe, std::string& shortage) {
  const std::size_t threads = team.threads;
  const Cpus ordered = compact_order(machine.cpus);
  std::vector<Cpus> owned = split_overlaps(ordered, groups);
  std::vector<Cpus> shares(count_ranks(groups));
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const std::size_t ranks = groups[i].ranks.size();
    const std::size_t threads_per_rank = std::max<std::size_t>(threads, 1);
    if (ranks * threads_per_rank > owned[i].size() && !oversubscribe) {
      shortage = text::count(ranks, "rank") + " x " + text::count(threads_per_rank, "thread") +
                 (ranks > 1 ? " need " : " needs ") + text::count(ranks * threads_per_rank, "CPU") +
                 ", with " + text::count(owned[i].size(), "CPU") + " available (" +
                 ids_of(owned[i]).str() + ')';
      return {};
    }
    if (owned[i].empty()) owned[i] = only(ordered, groups[i].cpus);
    std::size_t next = 0;
    for (const Cpus& share : Divider::divide(owned[i], ranks, team)) {
      // A single rank keeps all the CPUs, since its policy may spread threads over them.
      const bool narrow = shares.size() > 1 && threads > 0;
      shares[groups[i].ranks[next++]] = narrow ? kept_together(share, threads) : share;
    }
  }
  return shares;
}

}  // namespace pintick::placement_detail
PINTICK_DETAIL_END_UNTIMED
