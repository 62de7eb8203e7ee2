#pragma once

#include <algorithm>
#include <utility>

#include "pintick/base/cpu_set.hpp"
#include "pintick/placement/divide.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::placement_detail {

PINTICK_INLINE std::vector<Cpus> Divider::divide(const Cpus& cpus, std::size_t ranks, Team team) {
  Divider divider;
  if (ranks > cpus.size()) {
    for (std::size_t rank = 0; rank < ranks; ++rank) {
      divider.shares_.push_back({cpus[rank * cpus.size() / ranks]});
    }
    return divider.shares_;
  }
  divider.team_ = team;
  divider.min_cpus_ = std::min(std::max<std::size_t>(team.threads, 1), cpus.size() / ranks);
  divider.whole_cores_ = divider.capacity(cpus) >= ranks;
  if (team.spread && ranks * team.threads <= count_cores(cpus)) divider.min_cores_ = team.threads;
  divider.descend(cpus, ranks, Level::kind);
  return divider.shares_;
}

PINTICK_INLINE std::size_t Divider::capacity(const Cpus& cpus) const {
  if (!whole_cores_) return cpus.size() / min_cpus_;
  std::size_t ranks = 0;
  std::size_t cpu_count = 0;
  std::size_t cores = 0;
  for (std::size_t i = 0; i < cpus.size(); ++i) {
    ++cpu_count;
    const bool ends_core = i + 1 == cpus.size() || cpus[i + 1].core != cpus[i].core;
    if (ends_core && is_sufficient(cpu_count, ++cores)) {
      ++ranks;
      cpu_count = cores = 0;
    }
  }
  return ranks;
}

PINTICK_INLINE void Divider::descend(const Cpus& cpus, std::size_t ranks, Level level) {
  if (ranks == 1) return shares_.push_back(cpus);
  const std::size_t outer_min_cores = min_cores_;
  // Ranks wait for the one with the fewest cores, which costs more than sharing an L3 cache.
  if (level == Level::l3 && whole_cores_ && team_.spread) {
    const std::size_t even_core_count = count_cores(cpus) / ranks;
    min_cores_ = team_.threads > 0 ? std::min(team_.threads, even_core_count) : even_core_count;
    if (capacity(cpus) < ranks) min_cores_ = outer_min_cores;
  }
  partition(cpus, ranks, level);
  min_cores_ = outer_min_cores;
}

PINTICK_INLINE void Divider::partition(const Cpus& cpus, std::size_t ranks, Level level) {
  const std::vector<Cpus> parts = runs(cpus, level);
  if (parts.size() == 1) return descend(cpus, ranks, below(level));
  if ((ranks >= parts.size() || level == Level::kind) && assign_to_parts(parts, ranks, level))
    return;
  // Never passes the last level: there the parts are single CPUs, and there are enough.
  while (!partition_evenly(runs(cpus, level), ranks)) level = below(level);
}

PINTICK_INLINE bool Divider::assign_to_parts(const std::vector<Cpus>& parts, std::size_t ranks,
                                             Level level) {
  constexpr std::size_t scale = 4096;  // Sort keys are integers, so fractions are scaled up.
  std::vector<SortKey> slots;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const std::size_t cores = count_cores(parts[part]);
    for (std::size_t n = capacity(parts[part]); n > 0; --n) {
      // Fast cores fill up before slow ones are used.
      const bool fills = level == Level::kind && team_.threads > 0 && cores >= n * team_.threads;
      slots.push_back(
          {{fills ? static_cast<int>(part) : max_cpus, -static_cast<int>(cores * scale / n),
            -static_cast<int>(parts[part].size() * scale / n)},
           part});
    }
  }
  if (slots.size() < ranks) return false;
  std::sort(slots.begin(), slots.end());
  std::vector<std::size_t> assigned(parts.size());
  for (std::size_t i = 0; i < ranks; ++i) ++assigned[slots[i].index];
  for (std::size_t part = 0; part < parts.size(); ++part) {
    if (assigned[part] > 0) descend(parts[part], assigned[part], below(level));
  }
  return true;
}

PINTICK_INLINE bool Divider::partition_evenly(const std::vector<Cpus>& parts, std::size_t ranks) {
  // latest[n] is the last part at which the final n ranks can still begin.
  std::vector<std::size_t> latest{parts.size()};
  std::size_t remaining_cpus = 0;
  std::size_t cpu_count = 0;
  std::size_t cores = 0;
  for (std::size_t part = parts.size(); part-- > 0;) {
    remaining_cpus += parts[part].size();
    cpu_count += parts[part].size();
    cores += count_cores(parts[part]);
    if (!is_sufficient(cpu_count, cores)) continue;
    latest.push_back(part);
    cpu_count = cores = 0;
  }
  if (latest.size() <= ranks) return false;

  std::size_t next = 0;
  for (; ranks > 0; --ranks) {
    Cpus share;
    cores = 0;
    while (next < latest[ranks - 1] &&
           (!is_sufficient(share.size(), cores) ||
            (2 * share.size() + parts[next].size()) * ranks <= 2 * remaining_cpus)) {
      cores += count_cores(parts[next]);
      share.insert(share.end(), parts[next].begin(), parts[next].end());
      ++next;
    }
    remaining_cpus -= share.size();
    shares_.push_back(std::move(share));
  }
  return true;
}

PINTICK_INLINE Cpus kept_together(Cpus share, std::size_t threads) {
  for (Level level = Level::kind; level < Level::core; level = below(level)) {
    for (const Cpus& part : runs(share, level)) {
      if (count_cores(part) < threads) continue;
      if (part.front().kind == share.front().kind) share = part;
      break;
    }
  }
  return share;
}

}  // namespace pintick::placement_detail
PINTICK_DETAIL_END_UNTIMED
