#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <string_view>

#include "pintick/region/published.hpp"
#include "pintick/rules/profile/timer_faults.hpp"

namespace pintick::region_detail {

// One path in one thread's call tree. Times are in ticks.
struct RegionNode {
  Published<std::int64_t> start;  // 0 while closed.
  Published<std::int64_t> ticks;
  Published<std::uint64_t> calls;
  Published<std::int64_t> shortest{INT64_MAX};
  Published<std::int64_t> longest;
  std::uint64_t nesting = 0;  // Above 1 in a recursion.
  RegionNode* parent = nullptr;
  std::string_view name{""};  // Followed by a NUL.

  Published<double> flops;
  Published<double> bytes;
  Published<std::int64_t> hosted;  // Own time of outer regions that were entered again from here.
  Published<std::int64_t> reentered;  // Own time of this region when it was entered so.
  std::uint64_t reentries = 0;        // Such calls that are open.
  Published<bool> scoped;             // A C++ scope will close it.
  std::size_t depth = 0;
  std::size_t index = 0;
  std::uint64_t hash = 0;
  RegionNode* next_in_bucket = nullptr;
  Published<const RegionNode*> next_created;
};

// Owns a thread's nodes and finds them by parent and name. Nodes never move, and parents come
// before their children in the next_created list, so a report can walk it while the thread runs.
class NodeStore {
 public:
  NodeStore() = default;
  ~NodeStore() {
    for (const RegionNode* node = root_.next_created.own(); node != nullptr;) {
      const RegionNode* next = node->next_created.own();
      free(const_cast<RegionNode*>(node));
      node = next;
    }
  }

  RegionNode* root() noexcept { return &root_; }
  const RegionNode* root() const noexcept { return &root_; }

  // Makes the child if it is new. Null when the store is full.
  RegionNode* child(RegionNode* parent, std::string_view name) noexcept {
    const std::uint64_t hash = hash_name(name);
    RegionNode*& bucket = buckets_[(hash + parent->index) % bucket_count];
    for (RegionNode* node = bucket; node != nullptr; node = node->next_in_bucket) {
      if (node->hash == hash && node->parent == parent && node->name == name) return node;
    }
    if (last_->index == rules_detail::max_regions_per_thread) return nullptr;
    // Not operator new, which the application may have replaced with one that has a region.
    void* memory = malloc(sizeof(RegionNode) + name.size() + 1);
    if (memory == nullptr) return nullptr;

    char* text = static_cast<char*>(memory) + sizeof(RegionNode);
    text[name.copy(text, name.size())] = '\0';
    auto* node = new (memory) RegionNode;
    node->name = {text, name.size()};
    node->parent = parent;
    node->depth = parent->depth + 1;
    node->index = last_->index + 1;
    node->hash = hash;
    node->next_in_bucket = bucket;
    last_->next_created.set(node);
    return last_ = bucket = node;
  }

 private:
  static constexpr std::size_t bucket_count = 2048;

  // FNV-1a.
  static std::uint64_t hash_name(std::string_view name) noexcept {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char c : name) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
    return hash;
  }

  RegionNode root_;
  RegionNode* last_ = &root_;
  RegionNode* buckets_[bucket_count] = {};
};

}  // namespace pintick::region_detail
