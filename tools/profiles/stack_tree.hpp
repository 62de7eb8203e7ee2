#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "pintick/records/call_stacks.hpp"

namespace pintick::tools {

using records_detail::StackTime;

// Call stacks, merged by their common outer frames.
class StackTree {
 public:
  struct Node {
    std::string name{};
    std::size_t parent = 0;
    double own_seconds = 0;
    double total_seconds = 0;
    std::map<std::string, std::size_t, std::less<>> children{};
  };

  StackTree() = default;
  explicit StackTree(const std::vector<StackTime>& stacks);

  // `frames` is a range of names, the outermost first. A time that is not positive is ignored.
  template <class Frames>
  void add(const Frames& frames, double seconds) {
    if (!(seconds > 0 && seconds < max_seconds)) return;
    std::size_t node = 0;
    nodes_[0].total_seconds += seconds;
    for (const auto& name : frames) {
      node = find_or_add_child(node, name);
      nodes_[node].total_seconds += seconds;
    }
    nodes_[node].own_seconds += seconds;
  }

  // Node 0 is the root, which has no name. Parents come before their children.
  const std::vector<Node>& get_nodes() const { return nodes_; }

  std::vector<std::string> get_path(std::size_t node) const;

  // The stacks of the `max_node_count` nodes with the most time, the largest first. The other
  // nodes' time stays with their callers, in a frame named "(others)".
  std::vector<StackTime> list_stacks(std::size_t max_node_count) const;

 private:
  static constexpr double max_seconds = 1e18;

  std::size_t find_or_add_child(std::size_t parent, std::string_view name);

  std::vector<Node> nodes_ = std::vector<Node>(1);
};

}  // namespace pintick::tools
