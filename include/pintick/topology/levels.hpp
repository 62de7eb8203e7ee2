#pragma once

#include <compare>
#include <cstddef>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/records/layout.hpp"

// A list of CPUs in compact order is a tree: each level cuts it into runs.
namespace pintick::topology_detail {

using Cpus = std::vector<Cpu>;

enum class Level { kind, package, numa, l3, core, cpu };

inline Level below(Level level) { return static_cast<Level>(static_cast<int>(level) + 1); }

int id_at(const Cpu& cpu, Level level);

// Every sort of the placement code goes through this one key, to keep compile time down.
struct SortKey {
  int parts[6];
  std::size_t index;

  auto operator<=>(const SortKey& other) const = default;
};

void sort_keys(std::vector<SortKey>& keys);

template <class T>
std::vector<T> sorted_by(const std::vector<T>& values, std::vector<SortKey> keys) {
  sort_keys(keys);
  std::vector<T> sorted;
  sorted.reserve(keys.size());
  for (const SortKey& key : keys) sorted.push_back(values[key.index]);
  return sorted;
}

Cpus compact_order(const Cpus& cpus);

// Intel's order, which knows only packages, cores and hardware threads.
Cpus physical_order(const Cpus& cpus);

// Splits the list wherever the id changes at any level from `top` down to `level`.
std::vector<Cpus> runs(const Cpus& cpus, Level level, Level top = Level::kind);

CpuSet ids_of(const Cpus& cpus);

CpuSet union_of(const std::vector<CpuSet>& sets);

// Those of `cpus` that are in `filter`, in the same order.
Cpus only(const Cpus& cpus, const CpuSet& filter);

// The ids of the cores, NUMA nodes or other domains that hold these CPUs.
CpuSet domains_of(const Cpus& cpus, Level level);

std::size_t count_cores(const Cpus& cpus);

// `subset`, grown to the whole cores, NUMA nodes or other domains that it touches.
CpuSet widened(const Cpus& all, const CpuSet& subset, Level level);

}  // namespace pintick::topology_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/topology/levels.ipp"
#endif
