#pragma once

#include <algorithm>
#include <cstddef>

#include "pintick/base/error.hpp"
#include "pintick/placement/cpu_lists.hpp"
#include "pintick/placement/kmp.hpp"
#include "pintick/placement/policies.hpp"
#include "pintick/topology/levels.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::placement_detail {

inline std::size_t get_max_size(const std::vector<Cpus>& parts) {
  std::size_t size = 0;
  for (const Cpus& part : parts) size = std::max(size, part.size());
  return size;
}

// The lowest `promoted` of the levels package, core and thread become the most significant.
inline Cpus kmp_order(const Cpus& physical, int promoted) {
  std::vector<SortKey> keys;
  int package = 0;
  for (const Cpus& in_package : runs(physical, Level::package, Level::package)) {
    int core = 0;
    for (const Cpus& in_core : runs(in_package, Level::core, Level::core)) {
      for (int thread = 0; thread < static_cast<int>(in_core.size()); ++thread) {
        keys.push_back(promoted == 0   ? SortKey{{package, core, thread}, keys.size()}
                       : promoted == 1 ? SortKey{{thread, package, core}, keys.size()}
                                       : SortKey{{thread, core, package}, keys.size()});
      }
      ++core;
    }
    ++package;
  }
  return sorted_by(physical, keys);
}

// On an uneven machine Intel first gives every CPU one thread, a core at a time. Any further
// threads go to the first CPU of the first cores.
inline Cpus kmp_balance_uneven(const std::vector<Cpus>& cores, std::size_t threads) {
  std::vector<std::size_t> counts(cores.size());
  for (bool surplus = false; threads > 0; surplus = true) {
    for (std::size_t hardware_thread = 0; hardware_thread < get_max_size(cores);
         ++hardware_thread) {
      std::size_t next = 0;
      for (std::size_t core = 0; core < cores.size() && threads > 0; ++core) {
        if (hardware_thread >= cores[core].size()) continue;
        ++counts[surplus ? next++ : core];
        --threads;
      }
    }
  }
  Cpus selected;
  for (std::size_t core = 0; core < cores.size(); ++core) {
    const std::size_t extra = counts[core] - std::min(counts[core], cores[core].size());
    for (std::size_t i = 0; i < counts[core]; ++i) {
      selected.push_back(cores[core][i - std::min(i, extra)]);
    }
  }
  return selected;
}

inline Cpus kmp_balance(const Cpus& physical, std::size_t threads) {
  std::vector<Cpus> cores = runs(physical, Level::core, Level::core);
  const std::vector<Cpus> packages = runs(physical, Level::package, Level::package);
  std::size_t max_core_count = 0;
  for (const Cpus& package : packages)
    max_core_count = std::max(max_core_count, count_cores(package));
  const bool is_uniform = packages.size() * max_core_count * get_max_size(cores) == physical.size();
  if (get_max_size(cores) == 1 && packages.size() > 1) cores = packages;
  if (!is_uniform) return kmp_balance_uneven(cores, threads);

  Cpus selected;
  for (std::size_t core = 0; core < cores.size(); ++core) {
    const std::size_t count = threads / cores.size() + (core < threads % cores.size() ? 1 : 0);
    for (const Cpu& cpu : take(cores[core], static_cast<int>(count))) selected.push_back(cpu);
  }
  return selected;
}

// For each picked CPU, all of `cpus` in the same core or other domain.
inline std::vector<CpuSet> kmp_widen(const Cpus& cpus, const Cpus& selected, Level granularity) {
  const CpuSet ids = domains_of(cpus, granularity);
  std::vector<CpuSet> domains;
  for (const Cpus& domain : grouped_by(cpus, granularity)) domains.push_back(ids_of(domain));
  std::vector<CpuSet> places;
  for (const Cpu& cpu : selected) {
    const auto position = std::ranges::lower_bound(ids, id_at(cpu, granularity));
    places.push_back(domains[static_cast<std::size_t>(position - ids.begin())]);
  }
  return places;
}

// The places of the types compact, scatter, logical and physical, in the order that threads take
// them.
inline std::vector<CpuSet> kmp_sorted_places(const Cpus& physical, const KmpSetting& setting) {
  const int permute = std::min(setting.number(0), 2);
  const int promoted = setting.type == "compact"    ? permute
                       : setting.type == "scatter"  ? 2 - permute
                       : setting.type == "physical" ? 1
                                                    : 0;
  const Cpus order = kmp_order(physical, promoted);
  const std::vector<CpuSet> all = kmp_widen(physical, order, setting.granularity);
  std::vector<CpuSet> places;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (setting.duplicates || all[i].front() == order[i].id) places.push_back(all[i]);
  }
  return places;
}

// The places of an explicit proclist, without the CPUs that are not in `cpus`.
inline std::vector<CpuSet> kmp_listed_places(const Cpus& cpus, const KmpSetting& setting) {
  const std::vector<CpuSet> widened_places = kmp_widen(cpus, cpus, setting.granularity);
  std::vector<CpuSet> by_id(static_cast<std::size_t>(ids_of(cpus).back()) + 1);
  for (std::size_t i = 0; i < cpus.size(); ++i)
    by_id[static_cast<std::size_t>(cpus[i].id)] = widened_places[i];
  std::vector<CpuSet> places;
  for (const CpuSet& entry : setting.proclist) {
    CpuSet place;
    for (const int id : entry) {
      if (id < static_cast<int>(by_id.size())) place = place | by_id[static_cast<std::size_t>(id)];
    }
    if (!place.empty()) places.push_back(place);
  }
  if (places.empty()) {
    throw Error("the proclist names CPUs " + union_of(setting.proclist).str() +
                ", but the rank may use only " + ids_of(cpus).str() + "; name some of those");
  }
  return places;
}

inline std::vector<CpuSet> kmp_place(const KmpSetting& setting, const Cpus& cpus, int threads) {
  const Cpus physical = physical_order(cpus);
  const auto count = static_cast<std::size_t>(threads);
  if (!setting.binds() || (setting.type == "balanced" && threads == 1)) {
    return std::vector<CpuSet>(count, ids_of(cpus));
  }
  if (setting.type == "balanced") {
    return kmp_widen(physical, kmp_balance(physical, count), setting.granularity);
  }
  const std::vector<CpuSet> places = setting.type == "explicit"
                                         ? kmp_listed_places(physical, setting)
                                         : kmp_sorted_places(physical, setting);
  std::size_t offset = 0;
  if (one_of(setting.type, "compact scatter")) {
    offset = static_cast<std::size_t>(setting.number(1));
  } else if (one_of(setting.type, "logical physical")) {
    // These two count their only number in cores.
    offset = static_cast<std::size_t>(setting.number(0)) *
             get_max_size(runs(physical, Level::core, Level::core)) % physical.size();
  }
  std::vector<CpuSet> placed;
  for (std::size_t i = 0; i < count; ++i) placed.push_back(places[(i + offset) % places.size()]);
  return placed;
}

}  // namespace pintick::placement_detail

namespace pintick {

PINTICK_INLINE Kmp::Kmp(const std::string& setting)
    : setting_(placement_detail::parse_kmp(setting)) {}

PINTICK_INLINE std::vector<CpuSet> Kmp::place(const std::vector<Cpu>& cpus, int threads) const {
  return placement_detail::kmp_place(setting_, cpus, threads);
}

PINTICK_INLINE CpuSet Kmp::named_cpus() const {
  return topology_detail::union_of(setting_.proclist);
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
