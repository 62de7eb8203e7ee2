#pragma once

#include <algorithm>
#include <utility>

#include "pintick/topology/levels.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::topology_detail {

PINTICK_INLINE int id_at(const Cpu& cpu, Level level) {
  const int ids[] = {cpu.kind, cpu.package, cpu.numa, cpu.l3, cpu.core, cpu.id};
  return ids[static_cast<int>(level)];
}

PINTICK_INLINE void sort_keys(std::vector<SortKey>& keys) { std::sort(keys.begin(), keys.end()); }

PINTICK_INLINE Cpus compact_order(const Cpus& cpus) {
  std::vector<SortKey> keys;
  for (const Cpu& cpu : cpus) {
    keys.push_back({{cpu.kind, cpu.package, cpu.numa, cpu.l3, cpu.core, cpu.id}, keys.size()});
  }
  return sorted_by(cpus, keys);
}

PINTICK_INLINE Cpus physical_order(const Cpus& cpus) {
  std::vector<SortKey> keys;
  for (const Cpu& cpu : cpus) keys.push_back({{cpu.package, cpu.core, cpu.id}, keys.size()});
  return sorted_by(cpus, keys);
}

PINTICK_INLINE std::vector<Cpus> runs(const Cpus& cpus, Level level, Level top) {
  std::vector<Cpus> parts;
  for (const Cpu& cpu : cpus) {
    bool same = !parts.empty();
    for (Level current = top; same && current <= level; current = below(current)) {
      same = id_at(cpu, current) == id_at(parts.back().back(), current);
    }
    if (!same) parts.emplace_back();
    parts.back().push_back(cpu);
  }
  return parts;
}

PINTICK_INLINE CpuSet ids_of(const Cpus& cpus) {
  std::vector<int> ids;
  ids.reserve(cpus.size());
  for (const Cpu& cpu : cpus) ids.push_back(cpu.id);
  return CpuSet(std::move(ids));
}

PINTICK_INLINE CpuSet union_of(const std::vector<CpuSet>& sets) {
  std::vector<int> ids;
  for (const CpuSet& set : sets) ids.insert(ids.end(), set.begin(), set.end());
  return CpuSet(std::move(ids));
}

PINTICK_INLINE Cpus only(const Cpus& cpus, const CpuSet& filter) {
  Cpus kept;
  for (const Cpu& cpu : cpus) {
    if (filter.contains(cpu.id)) kept.push_back(cpu);
  }
  return kept;
}

PINTICK_INLINE CpuSet domains_of(const Cpus& cpus, Level level) {
  std::vector<int> ids;
  ids.reserve(cpus.size());
  for (const Cpu& cpu : cpus) ids.push_back(id_at(cpu, level));
  return CpuSet(std::move(ids));
}

PINTICK_INLINE std::size_t count_cores(const Cpus& cpus) {
  return domains_of(cpus, Level::core).size();
}

PINTICK_INLINE CpuSet widened(const Cpus& all, const CpuSet& subset, Level level) {
  const CpuSet touched = domains_of(only(all, subset), level);
  std::vector<int> ids;
  for (const Cpu& cpu : all) {
    if (touched.contains(id_at(cpu, level))) ids.push_back(cpu.id);
  }
  return CpuSet(std::move(ids));
}

}  // namespace pintick::topology_detail
PINTICK_DETAIL_END_UNTIMED
