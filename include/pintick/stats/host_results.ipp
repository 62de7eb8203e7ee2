#pragma once

#include <algorithm>
#include <cstddef>

#include "pintick/stats/host_results.hpp"

namespace pintick::stats_detail {

PINTICK_INLINE std::vector<HostResult> host_results(const std::vector<RankResult>& ranks) {
  std::vector<HostResult> hosts;
  for (const RankResult& rank : ranks) {
    const double time = rank.time.median;
    // From the back, because a host's ranks are usually neighbours.
    std::size_t after = hosts.size();
    while (after > 0 && hosts[after - 1].host != rank.host) --after;
    if (after == 0) hosts.push_back({rank.host, 0, time, 0, time});
    HostResult& host = after == 0 ? hosts.back() : hosts[after - 1];
    host.min = std::min(host.min, time);
    host.max = std::max(host.max, time);
    host.mean += (time - host.mean) / ++host.ranks;
    host.last_arrivals += rank.last_arrivals;
  }
  return hosts;
}

}  // namespace pintick::stats_detail
