#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/parse.hpp"
#include "pintick/hwloc/topology.hpp"
#include "pintick/records/layout.hpp"
#include "pintick/topology/levels.hpp"
#include "pintick/topology/machine.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::hwloc_detail {

inline int get_physical_id(hwloc_obj_t object) {
  return static_cast<int>(object->os_index > 0x7FFFFFFFU ? object->logical_index
                                                         : object->os_index);
}

// The first node of the nearest memory: on a Xeon Phi the DDR, not the MCDRAM beside it.
inline int find_numa_node(hwloc_obj_t pu) {
  hwloc_obj_t object = pu;
  while (object && !object->memory_first_child) object = object->parent;
  while (object && object->type != HWLOC_OBJ_NUMANODE) object = object->memory_first_child;
  return object ? get_physical_id(object) : -1;
}

// Replaces ids that only tell objects apart with 0, 1, 2... in the order of `cpus`.
inline void renumber(topology_detail::Cpus& cpus, int Cpu::* field) {
  std::vector<int> renumbered;
  int next = 0;
  for (Cpu& cpu : cpus) {
    if (cpu.*field < 0) continue;
    const auto old = static_cast<std::size_t>(cpu.*field);
    if (old >= renumbered.size()) renumbered.resize(old + 1, -1);
    if (renumbered[old] < 0) renumbered[old] = next++;
    cpu.*field = renumbered[old];
  }
}

#if HWLOC_API_VERSION >= 0x00020400
// hwloc also makes a kind of the cores that merely boost a little higher. Where the cores have no
// type, a new kind therefore needs a speed of at most this share of the last kind's.
inline constexpr double max_slower_kind_ratio = 0.88;

inline void read_kinds(const Topology& topology, topology_detail::Cpus& cpus) {
  hwloc_bitmap_t members = hwloc_bitmap_alloc();
  int kind = -1;
  double kind_speed = 0;
  std::string kind_type;
  for (int index = hwloc_cpukinds_get_nr(topology, 0) - 1; index >= 0; --index) {
    int efficiency = -1;
    unsigned count = 0;
    hwloc_info_s* infos = nullptr;
    hwloc_cpukinds_get_info(topology, static_cast<unsigned>(index), members, &efficiency, &count,
                            &infos, 0);
    if (efficiency < 0) break;  // Not ranked.
    const auto info = [&](const std::string& name) {
      for (unsigned i = 0; i < count; ++i) {
        if (name == infos[i].name) return std::string(infos[i].value);
      }
      return std::string();
    };
    const std::string capacity = info("LinuxCapacity");
    const double speed =
        base_detail::parse_leading_double(capacity.empty() ? info("FrequencyMaxMHz") : capacity);
    const std::string type = info("CoreType");
    if (kind < 0 || type != kind_type ||
        (type.empty() && speed <= max_slower_kind_ratio * kind_speed)) {
      ++kind;
      kind_speed = speed;
      kind_type = type;
    }
    for (Cpu& cpu : cpus) {
      if (hwloc_bitmap_isset(members, static_cast<unsigned>(cpu.id))) cpu.kind = kind;
    }
  }
  hwloc_bitmap_free(members);
}
#else
inline void read_kinds(const Topology&, topology_detail::Cpus&) {}
#endif

inline topology_detail::Cpus read_cpus(const Topology& topology) {
  topology_detail::Cpus cpus;
  std::vector<topology_detail::SortKey> keys;
  hwloc_obj_t previous_core = nullptr;
  int cores = 0;
  for (hwloc_obj_t pu : topology.list_objects(HWLOC_OBJ_PU)) {
    if (pu->os_index >= max_cpus) {
      throw Error("the topology has a CPU numbered " + std::to_string(pu->os_index) +
                  "; the limit is " + std::to_string(max_cpus - 1));
    }
    hwloc_obj_t core = find_ancestor(pu, HWLOC_OBJ_CORE);
    hwloc_obj_t l3 = find_ancestor(pu, HWLOC_OBJ_L3CACHE);
    hwloc_obj_t package = find_ancestor(pu, HWLOC_OBJ_PACKAGE);
    if (!core) core = pu;
    if (core != previous_core) ++cores;
    previous_core = core;
    const Cpu cpu{get_physical_id(pu),
                  cores,
                  l3 ? hwloc_bitmap_first(l3->cpuset) : -1,
                  find_numa_node(pu),
                  package ? get_physical_id(package) : 0,
                  0,
                  static_cast<int>(pu->logical_index)};
    keys.push_back({{cpu.package, get_physical_id(core), cores, cpu.id}, cpus.size()});
    cpus.push_back(cpu);
  }
  // Where each die counts its cores from 0, the ids do not order a package and hwloc's order must.
  std::sort(keys.begin(), keys.end());
  bool repeated = false;
  for (std::size_t i = 1; i < keys.size(); ++i) {
    const int* last = keys[i - 1].parts;
    const int* next = keys[i].parts;
    repeated = repeated || (last[0] == next[0] && last[1] == next[1] && last[2] != next[2]);
  }
  if (repeated) {
    for (topology_detail::SortKey& key : keys) key.parts[1] = 0;
  }
  cpus = topology_detail::sorted_by(cpus, keys);
  renumber(cpus, &Cpu::core);
  renumber(cpus, &Cpu::l3);
  read_kinds(topology, cpus);
  return topology_detail::compact_order(cpus);
}

inline Caches read_caches(const Topology& topology, int cpu) {
  Caches caches;
  hwloc_obj_t last = nullptr;
  for (hwloc_obj_t object = hwloc_get_pu_obj_by_os_index(topology, static_cast<unsigned>(cpu));
       object; object = object->parent) {
    if (!hwloc_obj_type_is_dcache(object->type)) continue;
    const auto& cache = object->attr->cache;
    if (!last) caches.line_bytes = cache.linesize;
    if (cache.depth == 1) caches.l1_bytes = cache.size;
    if (cache.depth == 2) caches.l2_bytes = cache.size;
    if (cache.depth == 3) caches.l3_bytes = cache.size;
    last = object;
  }
  if (!last) return caches;
  for (hwloc_obj_t cache : topology.list_objects(last->type)) {
    caches.last_level_total_bytes += cache->attr->cache.size;
  }
  return caches;
}

}  // namespace pintick::hwloc_detail
PINTICK_DETAIL_END_UNTIMED
