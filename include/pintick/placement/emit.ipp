#pragma once

#include <cstddef>
#include <vector>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/text.hpp"
#include "pintick/placement/cpu_lists.hpp"
#include "pintick/placement/emit.hpp"
#include "pintick/records/layout.hpp"
#include "pintick/records/thread_place.hpp"
#include "pintick/topology/job.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::placement_detail {

using topology_detail::RankView;

inline std::vector<RankView> list_ranks(const Plan& plan) {
  plan.first();  // Throws for an empty plan.
  return topology_detail::hosts_of(plan.placement, {}).front().ranks;
}

inline std::string join_numbers(const CpuSet& cpus, const char* separator) {
  std::string out;
  for (const int id : cpus) out += (out.empty() ? "" : separator) + std::to_string(id);
  return out;
}

inline std::string format_hex_mask(const CpuSet& cpus) {
  std::vector<int> nibbles(static_cast<std::size_t>(cpus.back()) / 4 + 1);
  for (const int id : cpus) nibbles[static_cast<std::size_t>(id) / 4] |= 1 << id % 4;
  std::string out = "0x";
  for (std::size_t i = nibbles.size(); i-- > 0;) out += "0123456789abcdef"[nibbles[i]];
  return out;
}

// Explicit, because the runtimes disagree on what close and spread do with named places.
inline std::string format_places(const std::vector<CpuSet>& places) {
  std::string out;
  for (const CpuSet& place : places)
    out += (out.empty() ? "{" : ",{") + join_numbers(place, ",") + '}';
  return out;
}

// Open MPI counts cores in hwloc's order, or hardware threads if a rank has only part of a core,
// and omits what the cpuset forbids.
inline std::string format_rankfile(const Plan& plan) {
  const Cpus usable =
      plan.layout.cpuset.empty() ? plan.layout.cpus : only(plan.layout.cpus, plan.layout.cpuset);
  const std::vector<RankView> ranks = list_ranks(plan);
  bool whole_cores = true;
  for (const RankView& rank : ranks)
    whole_cores = whole_cores && widened(usable, rank.cpus, Level::core) == rank.cpus;

  std::vector<SortKey> keys;
  for (const Cpu& cpu : usable) keys.push_back({{cpu.logical}, keys.size()});
  const Level unit = whole_cores ? Level::core : Level::cpu;
  const std::vector<Cpus> slots = runs(sorted_by(usable, keys), unit, unit);
  std::string out =
      std::string("# mpirun ") + (whole_cores ? "" : "--use-hwthread-cpus ") + "--rankfile FILE\n";
  for (const RankView& rank : ranks) {
    CpuSet rank_slots;
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
      if (rank.cpus.contains(slots[slot].front().id)) rank_slots.insert(static_cast<int>(slot));
    }
    const std::string host = text::printable(rank.first->host);
    out += "rank " + std::to_string(rank.id()) + '=' + (host.empty() ? "+n0" : host) +
           " slot=" + rank_slots.str() + '\n';
  }
  return out;
}

}  // namespace pintick::placement_detail

namespace pintick::emit {

PINTICK_INLINE std::string omp_places(const Plan& plan) {
  return placement_detail::format_places(plan.places());
}

PINTICK_INLINE std::string omp_environment(const Plan& plan) {
  std::string out;
  for (const topology_detail::RankView& rank : placement_detail::list_ranks(plan)) {
    std::vector<CpuSet> places;
    for (const ThreadPlace* thread : rank.working) places.push_back(thread->cpus);
    out += "OMP_NUM_THREADS=" + std::to_string(places.size()) +
           " OMP_PROC_BIND=close OMP_PLACES=\"" + placement_detail::format_places(places) + "\"\n";
  }
  return out;
}

PINTICK_INLINE std::string slurm(const Plan& plan) {
  std::vector<std::string> masks;
  for (const auto& rank : placement_detail::list_ranks(plan))
    masks.push_back(placement_detail::format_hex_mask(rank.cpus));
  return "--cpu-bind=mask_cpu:" + text::join(masks, ",") + '\n';
}

PINTICK_INLINE std::string mpich(const Plan& plan) {
  std::vector<std::string> sets;
  for (const auto& rank : placement_detail::list_ranks(plan))
    sets.push_back(placement_detail::join_numbers(rank.cpus, "+"));
  return "-bind-to user:" + text::join(sets, ",") + '\n';
}

PINTICK_INLINE std::string rankfile(const Plan& plan) {
  return placement_detail::format_rankfile(plan);
}

PINTICK_INLINE std::string taskset(const Plan& plan) {
  std::string out;
  for (const auto& rank : placement_detail::list_ranks(plan)) out += rank.cpus.str() + '\n';
  return out;
}

}  // namespace pintick::emit
PINTICK_DETAIL_END_UNTIMED
