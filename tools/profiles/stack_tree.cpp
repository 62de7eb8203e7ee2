#include "profiles/stack_tree.hpp"

#include <algorithm>
#include <numeric>

namespace pintick::tools {

StackTree::StackTree(const std::vector<StackTime>& stacks) {
  for (const StackTime& stack : stacks) add(stack.frames, stack.seconds);
}

std::size_t StackTree::find_or_add_child(std::size_t parent, std::string_view name) {
  const auto known = nodes_[parent].children.find(name);
  if (known != nodes_[parent].children.end()) return known->second;
  nodes_[parent].children.emplace(name, nodes_.size());
  nodes_.push_back({std::string(name), parent});
  return nodes_.size() - 1;
}

std::vector<std::string> StackTree::get_path(std::size_t node) const {
  std::vector<std::string> path;
  for (; node != 0; node = nodes_[node].parent) path.push_back(nodes_[node].name);
  std::reverse(path.begin(), path.end());
  return path;
}

std::vector<StackTime> StackTree::list_stacks(std::size_t max_node_count) const {
  constexpr std::string_view others_name = "(others)";
  // A parent has at least its child's time and a lower index, so it is kept whenever the child is.
  std::vector<std::size_t> order(nodes_.size());
  std::iota(order.begin(), order.end(), 0);
  const auto sort_by = [](std::vector<std::size_t>& indices, const std::vector<double>& seconds) {
    std::stable_sort(indices.begin(), indices.end(),
                     [&](std::size_t a, std::size_t b) { return seconds[a] > seconds[b]; });
  };
  std::vector<double> totals;
  for (const Node& node : nodes_) totals.push_back(node.total_seconds);
  sort_by(order, totals);
  std::vector<bool> is_kept(nodes_.size());
  for (std::size_t i = 0; i < order.size() && i <= max_node_count; ++i)
    is_kept[order[i]] = nodes_[order[i]].name != others_name;

  // Entry 2 * i is the own time of node i, and the next is that of its other children.
  std::vector<double> seconds(2 * nodes_.size());
  for (std::size_t i = 1; i < nodes_.size(); ++i) {
    const Node& node = nodes_[i];
    if (!is_kept[node.parent]) is_kept[i] = false;
    if (is_kept[i]) seconds[2 * i] = node.own_seconds;
    if (!is_kept[i] && is_kept[node.parent]) seconds[2 * node.parent + 1] += node.total_seconds;
  }
  std::vector<std::size_t> entries;
  for (std::size_t i = 0; i < seconds.size(); ++i) {
    if (seconds[i] > 0) entries.push_back(i);
  }
  sort_by(entries, seconds);
  std::vector<StackTime> stacks;
  for (const std::size_t entry : entries) {
    stacks.push_back({get_path(entry / 2), seconds[entry]});
    if (entry % 2 == 1) stacks.back().frames.emplace_back(others_name);
  }
  return stacks;
}

}  // namespace pintick::tools
