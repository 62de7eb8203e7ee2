#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "pintick/region/published.hpp"
#include "pintick/rules/profile/timer_faults.hpp"

namespace pintick::region_detail {

// One thread's misuse, in fixed memory: each distinct fault once, with a count.
class FaultLog {
 public:
  [[gnu::noinline]] void add(rules_detail::FaultKind kind, std::string_view name,
                             std::string_view other = "", std::int64_t ticks = 0) noexcept {
    Entry& entry = find_or_add_entry(kind, name, other);
    entry.count.add(1);
    if (ticks < entry.ticks.own()) entry.ticks.set(ticks);
  }

  bool was_closed_early(std::string_view name) const noexcept {
    for (std::size_t i = 0; i < used_.own(); ++i) {
      if (entries_[i].kind == rules_detail::FaultKind::crossed && name == entries_[i].other)
        return true;
    }
    return false;
  }

  // Any thread may call this.
  std::vector<rules_detail::TimerFault> read(double seconds_per_tick) const {
    std::vector<rules_detail::TimerFault> faults;
    for (std::size_t i = 0; i < used_.get(); ++i) {
      const Entry& entry = entries_[i];
      faults.push_back({entry.kind, entry.name, entry.other, entry.count.get(),
                        static_cast<double>(entry.ticks.get()) * seconds_per_tick});
    }
    return faults;
  }

 private:
  static constexpr std::size_t max_named_entries = 16;

  struct Entry {
    rules_detail::FaultKind kind{};
    Published<std::uint64_t> count;
    Published<std::int64_t> ticks;
    char name[rules_detail::max_region_name + 1] = {};
    char other[rules_detail::max_region_name + 1] = {};
  };

  Entry& find_or_add_entry(rules_detail::FaultKind kind, std::string_view name,
                           std::string_view other) noexcept {
    const std::size_t used = used_.own();
    for (std::size_t i = 0; i < used; ++i) {
      Entry& entry = entries_[i];
      if (entry.kind == kind && name == entry.name && other == entry.other) return entry;
    }
    // When full, each kind still has an entry without names, so no fault goes uncounted.
    if (used >= max_named_entries && !(name.empty() && other.empty()))
      return find_or_add_entry(kind, "", "");
    Entry& entry = entries_[used];
    entry.kind = kind;
    name.copy(entry.name, rules_detail::max_region_name);
    other.copy(entry.other, rules_detail::max_region_name);
    used_.set(used + 1);
    return entry;
  }

  Published<std::size_t> used_;
  Entry entries_[max_named_entries + rules_detail::fault_kind_count];
};

}  // namespace pintick::region_detail
