#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "interface.hpp"

namespace pintick::profiler {

constexpr std::uint64_t mix_hash(std::uint64_t value) {
  value = (value ^ value >> 32) * 0x9e3779b97f4a7c15;
  value = (value ^ value >> 29) * 0xbf58476d1ce4e5b9;
  return value ^ value >> 32;
}

template <class T>
Word to_word(const T* pointer) {
  return reinterpret_cast<Word>(pointer);
}

// A map that takes no lock and allocates nothing, so any thread or signal handler may use it at any
// time. It starts as zeroed memory, and touches only the pages that it needs.
template <std::size_t key_words, class Value, std::uint32_t capacity>
class BoundedTable {
 public:
  using Key = std::array<Word, key_words>;

  // Adds the key if it is new. Null if that would fill more than `sixteenths` of the table, which
  // leaves the rest for coarser keys.
  Value* find(const Key& key, std::uint32_t sixteenths = 16) noexcept {
    std::uint64_t hash = 0;
    for (const Word word : key) hash = (hash + word) * 0x9e3779b97f4a7c15 + (hash >> 29);
    for (std::size_t probe = 0;; ++probe) {
      const std::size_t at = (hash >> 32) + probe;
      std::atomic<std::uint32_t>& slot =
          probe < first_probes ? first_slots_[at % first_slot_count] : slots_[at % slot_count];
      std::uint32_t held = slot.load(std::memory_order_acquire);
      if (held == 0) {
        if (used_.load(std::memory_order_relaxed) >= capacity / 16 * sixteenths) return nullptr;
        const std::uint32_t fresh = used_.fetch_add(1);
        if (fresh >= capacity) return nullptr;
        entries_[fresh].key = key;
        if (slot.compare_exchange_strong(held, fresh + 1)) {
          entries_[fresh].listed.store(true, std::memory_order_release);
          return &entries_[fresh].value;
        }
      }
      Word difference = 0;
      for (std::size_t i = 0; i < key_words; ++i) difference |= entries_[held - 1].key[i] ^ key[i];
      if (difference == 0) return &entries_[held - 1].value;
    }
  }

  // Calls visit(key, value).
  template <class Visit>
  void for_each(Visit visit) {
    for (std::uint32_t i = 0, end = std::min(used_.load(), capacity); i < end; ++i) {
      if (entries_[i].listed.load(std::memory_order_acquire))
        visit(entries_[i].key, entries_[i].value);
    }
  }

 private:
  static constexpr std::size_t slot_count = 2 * std::size_t{capacity};
  // A key tries these few pages first. Scattered over all slots, most keys of a short run would
  // each cost a page fault.
  static constexpr std::size_t first_slot_count = std::min<std::size_t>(slot_count, 4096);
  static constexpr std::size_t first_probes = first_slot_count < slot_count ? 3 : 0;

  struct Entry {
    Key key{};
    Value value{};
    std::atomic<bool> listed;  // Not if another thread took the slot first.
  };

  std::atomic<std::uint32_t> used_;
  std::atomic<std::uint32_t> first_slots_[first_slot_count];
  std::atomic<std::uint32_t> slots_[slot_count];
  Entry entries_[capacity];
};

}  // namespace pintick::profiler
