#pragma once

#include <string>

#include "pintick/base/error.hpp"
#include "pintick/topology/levels.hpp"
#include "pintick/topology/plan.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick {

PINTICK_INLINE std::vector<CpuSet> Plan::places() const {
  std::vector<CpuSet> rank_cpus;
  for (const ThreadPlace& place : placement) {
    if (place.rank == rank) rank_cpus.push_back(place.cpus);
  }
  return rank_cpus;
}

PINTICK_INLINE int Plan::threads() const { return static_cast<int>(places().size()); }

PINTICK_INLINE CpuSet Plan::cpus() const { return topology_detail::union_of(places()); }

PINTICK_INLINE std::vector<int> Plan::numa_nodes() const {
  const CpuSet rank_cpus = cpus();
  CpuSet nodes;
  for (const Cpu& cpu : layout.cpus) {
    if (cpu.numa >= 0 && rank_cpus.contains(cpu.id)) nodes.insert(cpu.numa);
  }
  return {nodes.begin(), nodes.end()};
}

PINTICK_INLINE const ThreadPlace& Plan::first() const {
  for (const ThreadPlace& place : placement) {
    if (place.rank == rank) return place;
  }
  throw Error("the plan has no rank " + std::to_string(rank) + "; plan for more ranks");
}

PINTICK_INLINE Report to_report(const Plan& plan) {
  Report report;
  report.placement = plan.placement;
  report.layouts = {plan.layout};
  report.layouts.front().hosts = {plan.first().host};
  report.findings = plan.findings;
  return report;
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
