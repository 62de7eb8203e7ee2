#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <vector>

#include "pintick/region/node.hpp"
#include "pintick/region/published.hpp"

namespace pintick::region_detail {

// A thread's latest finished calls, for the trace. Outer regions end last, so they are kept.
class EventRing {
 public:
  struct Event {
    const RegionNode* node;
    std::int64_t start;
    std::int64_t end;
  };

  explicit EventRing(std::size_t capacity) noexcept
      : slots_(capacity > 0 ? new (std::nothrow) Slot[capacity] : nullptr), capacity_(capacity) {}
  ~EventRing() { delete[] slots_; }

  bool active() const noexcept { return slots_ != nullptr; }
  std::uint64_t total() const noexcept { return finished_.get(); }

  void add(const Event& event) noexcept {
    Slot& slot = slots_[finished_.own() % capacity_];
    begun_.add(1);
    slot.node.set(event.node);
    slot.start.set(event.start);
    slot.end.set(event.end);
    finished_.add(1);
  }

  // Oldest first. Any thread may call this: events overwritten meanwhile are left out.
  std::vector<Event> read() const {
    std::vector<Event> events;
    const std::uint64_t end = finished_.get();
    for (std::uint64_t i = end > capacity_ ? end - capacity_ : 0; i < end; ++i) {
      const Slot& slot = slots_[i % capacity_];
      const Event event{slot.node.get(), slot.start.get(), slot.end.get()};
      if (begun_.get() <= i + capacity_) events.push_back(event);
    }
    return events;
  }

 private:
  friend class TreeCopier;

  struct Slot {
    Published<const RegionNode*> node;
    Published<std::int64_t> start;
    Published<std::int64_t> end;
  };

  Slot* slots_;
  std::size_t capacity_;
  Published<std::uint64_t> begun_;
  Published<std::uint64_t> finished_;
};

}  // namespace pintick::region_detail
