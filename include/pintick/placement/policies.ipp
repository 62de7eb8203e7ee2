#pragma once

#include <cstddef>

#include "pintick/placement/policies.hpp"
#include "pintick/topology/levels.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::placement_detail {

inline Cpus round_robin(const Cpus& cpus, Level level) {
  if (level == Level::core) return cpus;
  std::vector<SortKey> keys;
  Cpus listed;
  for (const Cpus& part : runs(cpus, level)) {
    int position = 0;
    for (const Cpu& cpu : round_robin(part, below(level))) {
      keys.push_back({{position++}, listed.size()});
      listed.push_back(cpu);
    }
  }
  return sorted_by(listed, keys);
}

inline Cpus scatter_order(const Cpus& cpus) {
  std::vector<Cpus> by_hardware_thread;
  for (const Cpus& core : runs(cpus, Level::core)) {
    if (core.size() > by_hardware_thread.size()) by_hardware_thread.resize(core.size());
    for (std::size_t i = 0; i < core.size(); ++i) by_hardware_thread[i].push_back(core[i]);
  }
  Cpus order;
  for (const Cpus& one_per_core : by_hardware_thread) {
    for (const Cpus& kind : runs(one_per_core, Level::kind)) {
      for (const Cpu& cpu : round_robin(kind, Level::package)) order.push_back(cpu);
    }
  }
  return order;
}

PINTICK_INLINE Cpus take(const Cpus& cpus, int count) {
  Cpus taken;
  for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
    taken.push_back(cpus[i % cpus.size()]);
  }
  return taken;
}

inline std::vector<int> numbers(const Cpus& cpus) {
  std::vector<int> ids;
  for (const Cpu& cpu : cpus) ids.push_back(cpu.id);
  return ids;
}

PINTICK_INLINE std::vector<CpuSet> as_places(std::vector<CpuSet> places) { return places; }

PINTICK_INLINE std::vector<CpuSet> as_places(const std::vector<int>& ids) {
  std::vector<CpuSet> places;
  places.reserve(ids.size());
  for (const int id : ids) places.push_back({id});
  return places;
}

}  // namespace pintick::placement_detail

namespace pintick {

PINTICK_INLINE std::vector<int> Compact::place(const std::vector<Cpu>& cpus, int threads) const {
  return placement_detail::numbers(placement_detail::take(cpus, threads));
}

PINTICK_INLINE std::vector<int> Scatter::place(const std::vector<Cpu>& cpus, int threads) const {
  return placement_detail::numbers(
      placement_detail::take(placement_detail::scatter_order(cpus), threads));
}

PINTICK_INLINE std::vector<int> Balanced::place(const std::vector<Cpu>& cpus, int threads) const {
  const topology_detail::Cpus picked =
      placement_detail::take(placement_detail::scatter_order(cpus), threads);
  std::vector<topology_detail::SortKey> keys;
  for (const Cpu& cpu : picked) {
    keys.push_back({{cpu.kind, cpu.package, cpu.numa, cpu.l3, cpu.core}, keys.size()});
  }
  return placement_detail::numbers(topology_detail::sorted_by(picked, keys));
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
