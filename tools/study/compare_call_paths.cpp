#include "study/compare_call_paths.hpp"

#include <algorithm>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/comparison.hpp"
#include "profiles/stack_tree.hpp"
#include "support/catalogue/profile.hpp"
#include "support/format.hpp"

namespace pintick::tools::compare {
namespace {

using Rule = catalogue::CallPathGrew;

// With the mean time over the launches.
StackTree merge_stacks(const LaunchSet& set) {
  StackTree tree;
  for (const Report* launch : set.launches) {
    if (!launch->profile) continue;
    for (const StackTime& stack : launch->profile->stacks)
      tree.add(stack.frames, stack.seconds / static_cast<double>(set.launches.size()));
  }
  return tree;
}

// For each node of `after`, the time of the same path in `before`.
std::vector<double> find_earlier_seconds(const StackTree& before, const StackTree& after) {
  std::vector<const StackTree::Node*> counterparts{&before.get_nodes()[0]};
  std::vector<double> seconds{counterparts[0]->total_seconds};
  for (const StackTree::Node& node : std::span(after.get_nodes()).subspan(1)) {
    const StackTree::Node* parent = counterparts[node.parent];
    const bool exists = parent != nullptr && parent->children.contains(node.name);
    counterparts.push_back(exists ? &before.get_nodes()[parent->children.at(node.name)] : nullptr);
    seconds.push_back(exists ? counterparts.back()->total_seconds : 0);
  }
  return seconds;
}

}  // namespace

Findings diagnose_call_path(const LaunchSet& a, const LaunchSet& b, const Findings& established) {
  const bool has_grown = std::ranges::any_of(established, [](const Finding& finding) {
    return finding.id == catalogue::Slower::id || finding.id == catalogue::StoppedScaling::id;
  });
  if (!has_grown) return {};
  const StackTree before = merge_stacks(a);
  const StackTree after = merge_stacks(b);
  const std::vector<StackTree::Node>& nodes = after.get_nodes();
  if (before.get_nodes().size() == 1 || nodes.size() == 1) return {};
  const std::vector<double> earlier = find_earlier_seconds(before, after);
  const auto get_growth = [&](std::size_t node) {
    return nodes[node].total_seconds - earlier[node];
  };

  std::size_t largest = 1;
  for (std::size_t node = 1; node < nodes.size(); ++node) {
    if (get_growth(node) > get_growth(largest)) largest = node;
  }
  const double max_growth = get_growth(largest);
  if (max_growth < Rule::min_share * nodes[0].total_seconds) return {};
  // Children follow their parents, so one pass descends.
  std::size_t deepest = largest;
  for (std::size_t node = largest + 1; node < nodes.size(); ++node) {
    if (nodes[node].parent == deepest && get_growth(node) >= Rule::explained_share * max_growth)
      deepest = node;
  }
  return {Rule::note(
      tools::format("The call path that grew most is {}: from {} to {}, summed over the cores.",
                    text::printable(text::join(after.get_path(deepest), " > ")),
                    text::seconds(earlier[deepest]), text::seconds(nodes[deepest].total_seconds)),
      "Look at that function's lines and callees in B's profile.")};
}

}  // namespace pintick::tools::compare
