#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/placement/cpu_lists.hpp"
#include "pintick/records/layout.hpp"

// A policy is any type with a `place` like those below. It is given one rank's CPUs in compact
// order, never none, and returns a CPU number or a CpuSet for each thread.
namespace pintick::placement_detail {

// The first `count`, starting again when they run out.
Cpus take(const Cpus& cpus, int count);

std::vector<CpuSet> as_places(std::vector<CpuSet> places);
std::vector<CpuSet> as_places(const std::vector<int>& ids);

}  // namespace pintick::placement_detail

namespace pintick {

// A policy that fills the hardware threads of a core before it uses the next core.
struct Compact {
  std::vector<int> place(const std::vector<Cpu>& cpus, int threads) const;
};

// A policy that goes round-robin over packages, NUMA nodes, L3 caches and cores. It uses second
// hardware threads last.
struct Scatter {
  std::vector<int> place(const std::vector<Cpu>& cpus, int threads) const;
};

// A policy that takes the CPUs that Scatter picks, but gives neighbouring threads neighbouring
// CPUs.
struct Balanced {
  std::vector<int> place(const std::vector<Cpu>& cpus, int threads) const;
};

// A policy that uses these CPUs in this order. Each rank of a host takes the next ones.
struct List {
  std::vector<int> cpus;
};

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/placement/policies.ipp"
#endif
