#pragma once

#include <cstdint>
#include <tuple>

#include "pintick/region/node.hpp"
#include "pintick/region/registry.hpp"

// Puts an OpenMP worker's regions under the region that was open when its team started.
namespace pintick::region_detail {

// Weak, so that the runtime needs neither OpenMP's flags nor its library.
[[gnu::weakref("omp_get_level")]] static int openmp_level() noexcept;
[[gnu::weakref("omp_get_ancestor_thread_num")]] static int openmp_ancestor(int level) noexcept;

[[gnu::always_inline]] static inline int parallel_level() noexcept {
  return openmp_level != nullptr ? openmp_level() : 0;
}

// A thread's role is fixed for life.
static inline bool is_openmp_worker() noexcept {
  for (int level = parallel_level(); level > 0; --level) {
    if (openmp_ancestor != nullptr && openmp_ancestor(level) != 0) return true;
  }
  return false;
}

// OpenMP does not say whose team a worker is in. Of several threads, take one that has been seen to
// lead a team, then one with an open region, then the program's first, then the latest to begin.
[[gnu::noinline]] inline const RegionNode* guess_parent_region(
    const RegionThread* leaders) noexcept {
  const RegionNode* best = nullptr;
  std::tuple<bool, bool, bool, std::int64_t> best_priority{};
  for (const RegionThread* leader = leaders; leader != nullptr; leader = leader->next) {
    const RegionNode* region = leader->serial.get();
    if (region == nullptr) continue;
    const bool leads = leader->leads_teams.get();
    const auto priority =
        std::make_tuple(leads, region->parent != nullptr, !leads && leader->first_thread.get(),
                        region->start.get());
    if (best == nullptr || priority > best_priority) {
      best = region;
      best_priority = priority;
    }
  }
  return best;
}

[[gnu::always_inline]] inline void attach_to_parent_region(RegionThread& worker,
                                                           const Registry& registry) noexcept {
  const RegionThread* leaders = registry.leaders.get();
  if (leaders == nullptr) return;
  const RegionNode* parent_region =
      leaders->next ? guess_parent_region(leaders) : leaders->serial.get();
  if (parent_region == worker.borrowed || parent_region == nullptr) return;
  worker.tree.borrow(*parent_region);
  worker.borrowed = parent_region;
}

// After a leader's begin.
[[gnu::always_inline]] inline void publish_begin(RegionThread& leader, int level) noexcept {
  if (level == 0) {
    leader.serial.set(leader.tree.current());
  } else if (!leader.leads_teams.own()) {
    leader.leads_teams.set(true);
  }
}

// After any end.
[[gnu::always_inline]] inline void publish_end(RegionThread& thread) noexcept {
  const RegionNode* serial = thread.serial.own();
  if (serial != nullptr && serial->nesting == 0 && serial->parent != nullptr) {
    thread.serial.set(thread.tree.current());
  }
}

}  // namespace pintick::region_detail
