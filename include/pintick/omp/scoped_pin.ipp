#pragma once

#include <omp.h>
#include <memory>
#include <vector>

#include <algorithm>
#include <cstddef>

#include "pintick/base/error.hpp"
#include "pintick/omp/pinned_team.hpp"
#include "pintick/omp/scoped_pin.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/affinity/pin_record.hpp"
#include "pintick/os/affinity/thread_pin.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::omp {

struct ScopedPin::State {
  explicit State(const Plan& plan)
      : team(std::make_shared<omp_detail::PinnedTeam>(os_detail::places_here(plan))),
        record(team->list_masks()) {}

  int saved_thread_count() const { return static_cast<int>(saved_masks.size()); }

  // Under an earlier pin its whole team is saved, since libgomp ends the workers that are left out.
  void save_masks() {
    const bool is_pinned = os_detail::unpinned_cpus() != thread_cpus();
    saved_masks.resize(
        static_cast<std::size_t>(std::max(team->threads(), is_pinned ? saved_max_threads : 0)));
    omp_set_dynamic(0);
#pragma omp parallel num_threads(saved_thread_count())
    saved_masks[static_cast<std::size_t>(omp_get_thread_num())] = thread_cpus();
  }

  void restore() const {
    omp_detail::PinnedTeam::exchange_current(outer_team);
    omp_set_dynamic(0);
#pragma omp parallel num_threads(saved_thread_count())
    {
      const auto thread = static_cast<std::size_t>(omp_get_thread_num());
      os_detail::set_thread_cpus(saved_masks[thread]);
      if (outer_team && thread < outer_team->places().size()) outer_team->watch_worker(thread);
    }
    omp_set_num_threads(saved_max_threads);
    omp_set_dynamic(saved_dynamic);
  }

  std::shared_ptr<omp_detail::PinnedTeam> team;
  std::shared_ptr<omp_detail::PinnedTeam> outer_team;
  os_detail::PinRecord record;
  std::vector<CpuSet> saved_masks;
  // libomp sizes itself from the first thread's mask, so it must start before any pin.
  int saved_max_threads = omp_get_max_threads();
  int saved_dynamic = omp_get_dynamic();
  bool is_kept = false;
};

PINTICK_INLINE ScopedPin::ScopedPin(const Plan& plan) {
  auto state = std::make_unique<State>(plan);
  if (omp_in_parallel()) throw Error("ScopedPin is inside a parallel region; create it outside");
  state->outer_team = omp_detail::PinnedTeam::exchange_current(state->team);
  state->save_masks();
  omp_set_num_threads(state->team->threads());
  try {
    state->team->pin();
  } catch (...) {
    state->restore();
    throw;
  }
  state_ = state.release();
}

PINTICK_INLINE ScopedPin::~ScopedPin() {
  if (!state_->is_kept) state_->restore();
  delete state_;
}

PINTICK_INLINE int ScopedPin::threads() const { return state_->team->threads(); }

PINTICK_INLINE void ScopedPin::keep() {
  state_->is_kept = true;
  state_->record.keep();
}

PINTICK_INLINE int ScopedPin::repair() { return state_->team->pin(); }

}  // namespace pintick::omp
PINTICK_DETAIL_END_UNTIMED
