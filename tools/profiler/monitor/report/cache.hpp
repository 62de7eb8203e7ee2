#pragma once

#include <unistd.h>

#include <algorithm>
#include <string>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/parse.hpp"
#include "pintick/base/read_file.hpp"
#include "support/format.hpp"

namespace pintick::profiler {

struct LastLevelCache {
  double bytes = 0;  // Of one. 0 if it is unknown.
  double count = 1;  // On the host.

  // What one of `rank_count` ranks has, if its `core_count` cores are spread over the caches.
  double compute_rank_bytes(int core_count, int rank_count) const {
    return bytes * std::min<double>(core_count, count / rank_count);
  }
};

// From sysfs, since loading hwloc's topology is slow where all of a host's ranks do it at once.
inline LastLevelCache read_last_level_cache(int cpu) {
  for (int index = 3; index >= 0; --index) {
    const std::string directory =
        tools::format("/sys/devices/system/cpu/cpu{}/cache/index{}/", cpu, index);
    const double kibibytes =
        base_detail::parse_leading_double(base_detail::read_file(directory + "size"));
    if (!(kibibytes > 0)) continue;
    const CpuSet sharing = CpuSet::parse(base_detail::read_file(directory + "shared_cpu_list"));
    return {1024 * kibibytes,
            std::max(1.0, static_cast<double>(::sysconf(_SC_NPROCESSORS_ONLN)) /
                              std::max(1.0, static_cast<double>(sharing.size())))};
  }
  return {};
}

}  // namespace pintick::profiler
