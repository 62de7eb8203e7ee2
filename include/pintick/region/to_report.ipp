#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "pintick/base/units.hpp"
#include "pintick/region/concurrency.hpp"
#include "pintick/region/to_report.hpp"
#include "pintick/rules/profile/host_memory.hpp"
#include "pintick/rules/profile/imbalance.hpp"
#include "pintick/rules/profile/off_cpu.hpp"
#include "pintick/rules/profile/thread_overlap.hpp"
#include "pintick/rules/profile/timer_faults.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::region_detail {

inline void fill_region(Region& region, const TallyEntry& entry,
                        const std::vector<RankProfile>& ranks) {
  const auto host_of = [&](int rank) {
    const auto found = std::ranges::lower_bound(ranks, rank, {}, &RankProfile::rank);
    return found != ranks.end() ? found->host : "";
  };
  region.calls = entry.calls;
  region.ranks = entry.ranks;
  region.seconds = entry.seconds.spread();
  region.exclusive = entry.exclusive.spread();
  region.computing = entry.computing.spread();
  if (entry.waiting_measured) region.waiting = entry.waiting.spread();
  region.serialised = entry.serialised;
  region.marked_as_wait = is_wait_region_name(entry.name);
  if (entry.uncertain) region.seconds_at_most = entry.at_most.spread();
  region.lost_seconds = region.seconds.max - region.seconds.mean;
  region.shortest_call = std::min(entry.shortest, entry.longest);
  region.longest_call = entry.longest;
  region.flops = entry.flops;
  region.bytes = entry.bytes;
  region.threads = entry.threads;
  region.thread_seconds = entry.thread_seconds;
  region.slowest_rank = entry.seconds.max_rank;
  region.slowest_host = host_of(region.slowest_rank);
  region.busiest_rank = entry.computing.max_rank;
  region.busiest_host = host_of(region.busiest_rank);
  region.idlest_rank = entry.computing.min_rank;
  for (const auto& metric : entry.metrics) region.metrics.set(metric.name, metric.value.spread());
}

// Depth first, with siblings in the order in which they were first entered.
inline std::vector<Region> to_regions(const Tally& tally, const std::vector<RankProfile>& ranks) {
  const std::vector<TallyEntry>& entries = tally.entries;
  std::vector<std::size_t> first_child(entries.size());
  std::vector<std::size_t> next_sibling(entries.size());
  for (std::size_t i = entries.size() - 1; i > 0; --i) {
    next_sibling[i] = first_child[entries[i].parent];
    first_child[entries[i].parent] = i;
  }
  std::vector<Region> regions(entries.size() - 1);
  auto region = regions.begin();
  std::vector<std::string> path;
  for (std::size_t i = first_child[0]; i != 0; ++region) {
    path.push_back(entries[i].name);
    fill_region(*region, entries[i], ranks);
    region->path = path;
    std::size_t next = first_child[i];
    for (; next == 0 && i != 0; i = entries[i].parent) {
      next = next_sibling[i];
      path.pop_back();
    }
    i = next;
  }
  return regions;
}

// Adds to `total` the amount by which `bytes` exceeds the maximum counted under `key`.
inline void add_shared_bytes_once(std::map<std::string, std::size_t>& counted,
                                  const std::string& key, double bytes, double& total) {
  std::size_t& max_bytes = counted.emplace(key, std::size_t{0}).first->second;
  total += std::max(0.0, bytes - static_cast<double>(max_bytes));
  max_bytes = std::max(max_bytes, static_cast<std::size_t>(bytes));
}

inline std::vector<HostUsage> aggregate_by_host(const std::vector<RankProfile>& ranks) {
  std::vector<HostUsage> hosts;
  std::map<std::string, std::size_t> index;
  std::map<std::string, std::size_t> counted;
  std::vector<double> sums;
  for (const RankProfile& rank : ranks) {
    const double available = rank.metrics.available_bytes.value_or(0);
    const auto [entry, is_new] = index.emplace(rank.host, hosts.size());
    if (is_new) hosts.push_back({rank.host, 0, 0, available, 0});
    HostUsage& host = hosts[entry->second];
    sums.resize(hosts.size());
    sums[entry->second] += rank.peak_bytes;
    host.ranks += 1;
    host.peak_bytes += rank.metrics.private_bytes.value_or(rank.peak_bytes);
    add_shared_bytes_once(counted, rank.host, rank.metrics.file_bytes.value_or(0), host.peak_bytes);
    add_shared_bytes_once(counted,
                          rank.host + ' ' + text::exact(rank.metrics.shared_segment.value_or(0)),
                          rank.metrics.shared_bytes.value_or(0), host.peak_bytes);
    if (rank.peak_bytes > host.largest_rank_bytes) {
      host.largest_rank = rank.rank;
      host.largest_rank_bytes = rank.peak_bytes;
    }
    host.available_bytes = std::min(host.available_bytes, available);
    host.major_faults += static_cast<std::uint64_t>(rank.metrics.major_faults.value_or(0));
  }
  // A segment may have pages that none of these ranks has touched.
  for (std::size_t i = 0; i < hosts.size(); ++i)
    hosts[i].peak_bytes = std::min(hosts[i].peak_bytes, sums[i]);
  return hosts;
}

PINTICK_INLINE Report to_report(const Tally& tally, std::vector<RankProfile> ranks) {
  std::vector<std::string> rank_hosts;
  for (const RankProfile& rank : ranks) rank_hosts.push_back(rank.host);
  Report report;
  report.regions = to_regions(tally, ranks);
  report.hosts = aggregate_by_host(ranks);
  Profile& profile = report.profile.emplace();
  fill_region(profile.run, tally.entries[0], ranks);
  profile.overhead_seconds = tally.overhead_seconds;
  profile.overhead_per_call = tally.overhead_per_call;
  profile.ranks = std::move(ranks);
  report.add(rules_detail::diagnose_off_cpu(profile));
  report.add(rules_detail::diagnose_imbalance(report));
  report.add(rules_detail::diagnose_thread_overlap(report));
  report.add(rules_detail::diagnose_host_swapping(report.hosts, report.profile->run.seconds.max));
  report.add(rules_detail::diagnose_timer_faults(tally.faults, rank_hosts));
  return report;
}

}  // namespace pintick::region_detail
PINTICK_DETAIL_END_UNTIMED
