#pragma once

#include "pintick/placement/cpu_lists.hpp"
#include "pintick/records/layout.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::placement_detail {

PINTICK_INLINE std::vector<Cpus> grouped_by(const Cpus& cpus, Level level) {
  std::vector<SortKey> keys;
  for (const Cpu& cpu : cpus) keys.push_back({{id_at(cpu, level)}, keys.size()});
  return runs(sorted_by(cpus, keys), level, level);
}

}  // namespace pintick::placement_detail
PINTICK_DETAIL_END_UNTIMED
