#pragma once

#include <algorithm>
#include <utility>

#include "pintick/base/text.hpp"
#include "pintick/topology/job.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::topology_detail {

PINTICK_INLINE const Process* unknown_process() {
  static const Process unknown;
  return &unknown;
}

PINTICK_INLINE int RankView::id() const { return first->rank; }

// A hash of the name as a sort key, since a sort of strings is slow to compile.
inline SortKey make_name_key(const std::string& name, std::size_t index) {
  unsigned long long hash = 14695981039346656037ULL;
  for (const char c : name) hash = (hash ^ static_cast<unsigned char>(c)) * 1099511628211ULL;
  return {{static_cast<int>(hash >> 33), static_cast<int>(hash & 0x7FFFFFFF)}, index};
}

PINTICK_INLINE std::vector<std::vector<std::size_t>> group_equal(
    const std::vector<std::string>& names) {
  std::vector<SortKey> keys;
  for (const std::string& name : names) keys.push_back(make_name_key(name, keys.size()));
  std::sort(keys.begin(), keys.end());
  std::vector<std::size_t> first_of(names.size());
  for (std::size_t i = 0, first = 0; i < keys.size(); ++i) {
    if (i == 0 || names[first] != names[keys[i].index]) first = keys[i].index;
    first_of[keys[i].index] = first;
  }
  std::vector<std::vector<std::size_t>> groups;
  std::vector<std::size_t> group_of(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (first_of[i] == i) {
      group_of[i] = groups.size();
      groups.emplace_back();
    }
    groups[group_of[first_of[i]]].push_back(i);
  }
  return groups;
}

inline void finish_rank(RankView& rank) {
  if (rank.working.empty()) {
    rank.working.push_back(rank.first);
    --rank.idle;
  }
  std::vector<int> ids;
  const CpuSet* previous = nullptr;
  for (const ThreadPlace* thread : rank.working) {
    if (previous && *previous == thread->cpus) continue;
    ids.insert(ids.end(), thread->cpus.begin(), thread->cpus.end());
    previous = &thread->cpus;
  }
  rank.cpus = CpuSet(std::move(ids));
}

// Without a control group the cpuset is the whole host, other jobs' CPUs included.
inline void narrow_to_job(HostView& host) {
  host.peers = host.ranks.size();
  CpuSet known;
  for (const RankView& rank : host.ranks) {
    const Process& process = *rank.process;
    host.peers = std::max(host.peers, static_cast<std::size_t>(std::max(process.launched_here, 0)));
    host.job_cpus =
        std::max(host.job_cpus, static_cast<std::size_t>(std::max(process.job_cpus, 0)));
    known = known | (process.job_mask & host.cpuset);
  }
  if (host.job_cpus >= host.cpuset.size() || (known.empty() && host.job_cpus == 0)) return;
  if (known != host.cpuset) host.job_mask = known;
  if (known.empty()) {
    for (const RankView& rank : host.ranks) known = known | rank.process->launch_mask;
  }
  host.cpuset = host.cpuset & (known | host.used);
}

inline void finish_host(HostView& host) {
  std::vector<int> ids;
  for (RankView& rank : host.ranks) {
    finish_rank(rank);
    ids.insert(ids.end(), rank.cpus.begin(), rank.cpus.end());
    host.threads += rank.working.size();
  }
  host.used = CpuSet(std::move(ids));
  if (host.layout) {
    host.cpus = compact_order(host.layout->cpus);
    host.cpuset = host.layout->cpuset.empty() ? ids_of(host.cpus) : host.layout->cpuset;
    // Whoever loaded the topology may have been in a narrower cgroup than the job.
    host.cpuset = host.cpuset | (host.used & ids_of(host.cpus));
  } else {
    host.cpuset = host.used;
    for (const RankView& rank : host.ranks) host.cpuset = host.cpuset | rank.process->cpuset;
    for (const int id : host.cpuset) host.cpus.push_back({id, id, -1, -1, 0, 0});
  }
  narrow_to_job(host);
}

PINTICK_INLINE std::vector<HostView> hosts_of(const std::vector<ThreadPlace>& placement,
                                              const std::vector<Layout>& layouts,
                                              const std::vector<Process>& processes) {
  std::vector<SortKey> by_rank;
  for (const Process& process : processes) by_rank.push_back({{process.rank}, by_rank.size()});
  std::sort(by_rank.begin(), by_rank.end());
  std::vector<std::string> names;
  std::vector<const Layout*> layout_of_name;
  names.reserve(placement.size());
  for (const ThreadPlace& place : placement) names.push_back(place.host);
  for (const Layout& layout : layouts) {
    names.insert(names.end(), layout.hosts.begin(), layout.hosts.end());
    layout_of_name.insert(layout_of_name.end(), layout.hosts.size(), &layout);
  }

  std::vector<HostView> hosts;
  for (const auto& group : group_equal(names)) {
    HostView host{names[group.front()]};
    std::vector<SortKey> keys;
    for (const std::size_t index : group) {
      if (index < placement.size()) {
        keys.push_back({{placement[index].rank, placement[index].thread}, index});
      } else if (!layout_of_name[index - placement.size()]->cpus.empty()) {
        host.layout = layout_of_name[index - placement.size()];
      }
    }
    std::sort(keys.begin(), keys.end());
    for (const SortKey& key : keys) {
      const ThreadPlace& place = placement[key.index];
      if (host.ranks.empty() || host.ranks.back().id() != place.rank)
        host.ranks.push_back({&place});
      if (place.idle) {
        ++host.ranks.back().idle;
      } else {
        host.ranks.back().working.push_back(&place);
      }
    }
    if (host.ranks.empty()) continue;
    for (RankView& rank : host.ranks) {
      const auto found = std::lower_bound(by_rank.begin(), by_rank.end(), SortKey{{rank.id()}, 0});
      if (found != by_rank.end() && found->parts[0] == rank.id())
        rank.process = &processes[found->index];
    }
    finish_host(host);
    hosts.push_back(std::move(host));
  }
  return hosts;
}

PINTICK_INLINE std::string some_of(const std::vector<std::string>& names, std::size_t max_count) {
  if (names.size() <= max_count + 1) return text::join(names, ", ");
  return text::join({names.begin(), names.begin() + static_cast<std::ptrdiff_t>(max_count)}, ", ") +
         " and " + std::to_string(names.size() - max_count) + " more";
}

}  // namespace pintick::topology_detail
PINTICK_DETAIL_END_UNTIMED
