#pragma once

#include <cstdint>
#include <vector>

#include "pintick/region/node.hpp"
#include "pintick/region/published.hpp"
#include "pintick/rules/profile/timer_faults.hpp"

namespace pintick::region_detail {

// Where one thread was at evenly spaced instants of the run. All threads have the same instants, so
// a report can tell whether they were in a region together, though they share no data while they
// run. The spacing doubles as the run grows, which keeps the memory and the cost fixed.
class Timeline {
 public:
  // The index of the innermost region, or 0 outside the thread's own regions.
  using Sample = std::uint16_t;
  static_assert(rules_detail::max_regions_per_thread <= UINT16_MAX);

  explicit Timeline(std::int64_t origin) noexcept : origin_(origin), next_(origin) {}

  // The first instant that has no sample yet.
  std::int64_t next() const noexcept { return next_.own(); }

  // Samples the instants up to `now`. It is called when a region ends, so the regions that are open
  // tell where the thread has been since the last call. `ending` began at `start`.
  void record(const RegionNode& ending, std::int64_t start, std::int64_t now) noexcept {
    if (now < next()) return;
    const std::int64_t step = spacing(now);
    const std::int64_t last = now - (now - origin_) % step;
    const RegionNode* node = &ending;
    for (std::int64_t instant = last; instant >= next(); instant -= step) {
      while (start > instant) {
        node = node->parent;
        start = node->start.own();
      }
      samples_[slot(instant)].set(static_cast<Sample>(start != 0 ? node->index : 0));
    }
    next_.set(last + step);
  }

  // The samples up to `now`, the earliest first. Any thread may call this; if the spacing doubles
  // meanwhile, the few samples taken since then stand in for the earliest.
  std::vector<std::uint32_t> read(const RegionNode& root, std::int64_t now) const {
    const std::int64_t recorded = next_.get();
    std::vector<const RegionNode*> open;  // The outermost first.
    for (auto* node = root.next_created.get(); node != nullptr; node = node->next_created.get()) {
      if (node->start.get() != 0) open.push_back(node);
    }
    std::vector<std::uint32_t> samples;
    const std::int64_t step = spacing(now);
    for (std::int64_t instant = origin_; instant <= now; instant += step) {
      samples.push_back(instant < recorded ? samples_[slot(instant)].get()
                                           : innermost(open, instant));
    }
    return samples;
  }

 private:
  // Enough for 8 samples in a thousandth of the run. It is odd, so that the instants of any one
  // spacing have different slots, and a sample never has to move.
  static constexpr std::int64_t slots = 16383;
  // About a microsecond, which is some hundred times what a sample costs.
  static constexpr std::int64_t min_spacing = 4096;

  static Sample innermost(const std::vector<const RegionNode*>& open, std::int64_t instant) {
    Sample sample = 0;
    for (const RegionNode* node : open) {
      if (node->start.get() <= instant) sample = static_cast<Sample>(node->index);
    }
    return sample;
  }

  std::int64_t spacing(std::int64_t now) const noexcept {
    std::int64_t step = min_spacing;
    while (step <= (now - origin_) / slots) step *= 2;
    return step;
  }
  std::int64_t slot(std::int64_t instant) const noexcept {
    return (instant - origin_) / min_spacing % slots;
  }

  std::int64_t origin_;
  Published<std::int64_t> next_;
  Published<Sample> samples_[slots];
};

}  // namespace pintick::region_detail
