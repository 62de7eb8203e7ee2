#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "pintick/region/event_ring.hpp"
#include "pintick/region/fault_log.hpp"
#include "pintick/region/names.hpp"
#include "pintick/region/node.hpp"
#include "pintick/region/published.hpp"
#include "pintick/region/reentries.hpp"
#include "pintick/region/timeline.hpp"
#include "pintick/rules/profile/timer_faults.hpp"

namespace pintick::region_detail {

// Called on a region's thread when the region ends. Returns the time before which no further call
// is needed. The profiler uses it to learn which region a sample fell in.
using EndObserver = std::int64_t (*)(const RegionNode& ended, std::int64_t start,
                                     std::int64_t now) noexcept;

// One thread's regions. Only that thread changes it. A name that is already open is a recursion: it
// counts as a call of the open region, whose clock keeps running.
class CallTree {
 public:
  // `origin` is the start of the run, the same for every thread.
  explicit CallTree(std::size_t trace_events = 0, std::int64_t origin = 0,
                    const Published<EndObserver>* observer = nullptr) noexcept
      : events_(trace_events), timeline_(origin), observer_(observer) {}

  // Returns the region, or null if it is past a limit. The clock is read last.
  template <class Name, class Clock>
  [[gnu::always_inline]] RegionNode* begin(Name name, bool scoped, const Clock& clock) noexcept {
    const CacheEntry& cached = get_cache_entry(name.key());
    RegionNode* node = cached.node;
    if (__builtin_expect(cached.key != name.key() || cached.parent != current_ || skipped_ != 0 ||
                             !name.is(*node),
                         0)) {
      node = find_or_create_region(name.text, name.limit, name.key(), scoped);
      if (node == nullptr) return nullptr;
    }
    node->calls.add(1);
    if (__builtin_expect(node->nesting++ == 0, 1)) {
      current_ = node;
      node->start.set(clock.now());
    } else if (node != current_ || reentries_.find_innermost_at(node) != nullptr) {
      reenter(node, clock.now());
    }
    return node;
  }

  template <class Name>
  [[gnu::always_inline]] void end(Name name, std::int64_t now) noexcept {
    if (__builtin_expect(is_simple_open_region() && name.is(*current_), 1)) return close(now);
    end_slow_path(NormalizedName(name.text, name.limit).text, now);
  }

  // Ends what begin returned.
  [[gnu::always_inline]] void leave(const RegionNode* node, std::int64_t now) noexcept {
    if (__builtin_expect(node == current_ && is_simple_open_region(), 1)) return close(now);
    end_slow_path(node ? node->name : "", now);
  }

  // The thread is gone, so its open regions stop here.
  void close_all(std::int64_t now) noexcept {
    for (skipped_ = 0; !outermost(); close(now)) {
      faults_.add(rules_detail::FaultKind::left_open, current_->name, current_->parent->name);
    }
    while (!reentries_.empty()) reentries_.leave(current_, now);
  }

  // Puts the regions that follow under the path of another thread's region. Needs outermost().
  [[gnu::noinline]] void borrow(const RegionNode& foreign_node) noexcept {
    while (!reentries_.empty()) reentries_.leave(current_, 0);
    for (RegionNode* node = base_; node != nullptr; node = node->parent) node->nesting = 0;
    current_ = base_ = copy_path(foreign_node);
  }

  bool outermost() const noexcept { return current_ == base_; }
  RegionNode* current() const noexcept { return current_; }
  // The same for another thread, to which it may be a moment out of date.
  const RegionNode* load_current() const noexcept {
    return __atomic_load_n(&current_, __ATOMIC_RELAXED);
  }
  // The region that work counts for; null inside one that is past a limit.
  RegionNode* working() const noexcept {
    if (skipped_ != 0) return nullptr;
    RegionNode* reentered = reentries_.find_innermost_at(current_);
    return reentered != nullptr ? reentered : current_;
  }

  const RegionNode* root() const noexcept { return nodes_.root(); }
  const FaultLog& faults() const noexcept { return faults_; }
  const EventRing& events() const noexcept { return events_; }
  const Timeline& timeline() const noexcept { return timeline_; }

 private:
  friend class TreeCopier;  // The profiler's, which reads a tree from outside its process.

  static constexpr int cache_bits = 10;

  // The node that a name resolved to at its last begin under this parent.
  struct CacheEntry {
    std::uint64_t key = 0;
    const RegionNode* parent = nullptr;
    RegionNode* node = nullptr;
  };

  [[gnu::always_inline]] CacheEntry& get_cache_entry(std::uint64_t key) noexcept {
    const std::uint64_t mixed = key + reinterpret_cast<std::uintptr_t>(current_);
    return lookup_cache_[mixed * 0x9e3779b97f4a7c15 >> (64 - cache_bits)];
  }

  [[gnu::always_inline]] bool is_simple_open_region() const noexcept {
    return current_->nesting == 1 && current_ != base_ && skipped_ == 0;
  }

  [[gnu::always_inline]] void close(std::int64_t now) noexcept {
    RegionNode& node = *current_;
    const std::int64_t start = node.start.own();
    const std::int64_t ticks = now - start;
    current_ = node.parent;
    node.nesting = 0;
    node.start.set(0);  // First, or a report could count this call both as open and as done.
    if (__builtin_expect(ticks < 0, 0)) return record_negative_duration(node, start, now);
    node.ticks.add(ticks);
    if (ticks < node.shortest.own()) node.shortest.set(ticks);
    if (ticks > node.longest.own()) node.longest.set(ticks);
    if (__builtin_expect(now >= next_record_time_, 0)) record_call(node, start, now);
  }

  // The slow path of close, behind the single test of next_record_time_.
  [[gnu::noinline]] void record_call(const RegionNode& node, std::int64_t start,
                                     std::int64_t now) noexcept {
    if (events_.active()) events_.add({&node, start, now});
    timeline_.record(node, start, now);
    end_reentries_in(node, now);
    reentries_.exclude_child_interval(node.parent, start, now);
    next_record_time_ = events_.active() || !reentries_.empty() ? 0 : timeline_.next();
    if (const EndObserver observe = observer_ ? observer_->get() : nullptr)
      next_record_time_ = std::min(next_record_time_, observe(node, start, now));
  }

  [[gnu::noinline]] void reenter(RegionNode* node, std::int64_t now) noexcept {
    next_record_time_ = 0;
    if (reentries_.enter(node, current_, now)) return;
    faults_.add(rules_detail::FaultKind::too_many_reentries, node->name, current_->name);
  }

  // The region has ended, so calls that are still open in it were abandoned.
  void end_reentries_in(const RegionNode& node, std::int64_t now) noexcept {
    while (const RegionNode* abandoned = reentries_.find_innermost_at(&node)) {
      faults_.add(rules_detail::FaultKind::crossed, node.name, abandoned->name);
      reentries_.leave(&node, now);
    }
  }

  // Ends the latest reentry of the region, and whatever was left open since.
  void end_reentry(const RegionNode* node, std::int64_t now) noexcept {
    for (skipped_ = 0;;) {
      const RegionNode* innermost = reentries_.find_innermost_at(current_);
      if (innermost == node) return reentries_.leave(current_, now);
      faults_.add(rules_detail::FaultKind::crossed, node->name,
                  (innermost ? innermost : current_)->name);
      innermost ? reentries_.leave(current_, now) : close(now);
    }
  }

  [[gnu::noinline]] void record_negative_duration(const RegionNode& node, std::int64_t start,
                                                  std::int64_t now) noexcept {
    faults_.add(rules_detail::FaultKind::backwards, node.name, "", now - start);
    end_reentries_in(node, now);
  }

  RegionNode* find_open_region(std::string_view name) const noexcept {
    for (RegionNode* node = current_; node->parent != nullptr; node = node->parent) {
      if (node->name == name) return node;
    }
    return nullptr;
  }

  [[gnu::noinline]] RegionNode* find_or_create_region(const char* text, std::size_t limit,
                                                      std::uint64_t key, bool scoped) noexcept {
    const NormalizedName name(text, limit);
    if (name.is_missing) faults_.add(rules_detail::FaultKind::unnamed, name.text, current_->name);
    if (name.is_truncated) faults_.add(rules_detail::FaultKind::name_truncated, name.text);

    RegionNode* node = find_open_region(name.text);
    if (node == nullptr) {
      const bool too_deep = current_->depth == rules_detail::max_region_depth;
      if (!too_deep && skipped_ == 0) node = nodes_.child(current_, name.text);
      if (node == nullptr) {
        faults_.add(
            too_deep ? rules_detail::FaultKind::too_deep : rules_detail::FaultKind::too_many, "",
            current_->name);
        ++skipped_;
        return nullptr;
      }
      node->scoped.set(scoped);
    }
    if (!name.is_missing && !name.is_truncated) get_cache_entry(key) = {key, current_, node};
    return node;
  }

  [[gnu::noinline]] void end_slow_path(std::string_view name, std::int64_t now) noexcept {
    RegionNode* node = find_open_region(name);
    if (node != nullptr && node->nesting > 1) {
      if (reentries_.leave_unrecorded() || node->reentries == 0) {
        --node->nesting;
      } else {
        end_reentry(node, now);
      }
    } else if (node != nullptr && node->depth > base_->depth) {
      for (skipped_ = 0; current_ != node; close(now)) {
        faults_.add(rules_detail::FaultKind::crossed, name, current_->name);
      }
      close(now);
    } else if (skipped_ > 0) {
      --skipped_;
    } else if (!name.empty() && !faults_.was_closed_early(name)) {
      faults_.add(rules_detail::FaultKind::not_begun, name, current_->name);
    }
  }

  RegionNode* copy_path(const RegionNode& foreign_node) noexcept {
    if (foreign_node.parent == nullptr) return nodes_.root();
    RegionNode* parent = copy_path(*foreign_node.parent);
    RegionNode* node = nodes_.child(parent, foreign_node.name);
    if (node == nullptr) return parent;
    node->nesting = 1;
    return node;
  }

  NodeStore nodes_;
  RegionNode* current_ = nodes_.root();
  RegionNode* base_ = nodes_.root();   // This and its ancestors are another thread's to time.
  std::uint64_t skipped_ = 0;          // Open regions that were past a limit.
  std::int64_t next_record_time_ = 0;  // A call that ends before this needs no record_call.
  Reentries reentries_;
  EventRing events_;
  CacheEntry lookup_cache_[1 << cache_bits];
  FaultLog faults_;
  Timeline timeline_;
  const Published<EndObserver>* observer_;
};

}  // namespace pintick::region_detail
