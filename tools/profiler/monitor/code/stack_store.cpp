#include "monitor/code/stack_store.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <utility>

namespace pintick::profiler {
namespace {

// A path takes up to a kilobyte while a report is made.
constexpr std::size_t max_exact_node_count = 50'000;
constexpr std::size_t max_node_count = 80'000;

// Two nodes have no frame: that of the complete stacks, and StackId::none for the others.
constexpr StackId complete_root{1};

struct Node {
  StackId parent;
  CodeAddress code;

  bool operator==(const Node&) const = default;
};

struct NodeHash {
  std::size_t operator()(const Node& node) const {
    return (node.code.address * 0x9e3779b97f4a7c15) ^
           (std::size_t{std::to_underlying(node.parent)} << 24) ^
           reinterpret_cast<std::uintptr_t>(node.code.file);
  }
};

std::vector<Node> nodes(2);
std::unordered_map<Node, StackId, NodeHash> node_ids;

const Node& get_node(StackId id) { return nodes[std::to_underlying(id)]; }

// `parent` itself if the store is full.
StackId find_or_add_node(StackId parent, CodeAddress code) {
  const auto known = node_ids.find({parent, code});
  if (known != node_ids.end()) return known->second;
  if (nodes.size() == max_node_count) return parent;
  nodes.push_back({parent, code});
  return node_ids[nodes.back()] = static_cast<StackId>(nodes.size() - 1);
}

CodeAddress to_function_start(CodeAddress code) {
  const Word start = code.file->find_function_start(code.address);
  return start != 0 ? CodeAddress{code.file, start} : code;
}

}  // namespace

StackId store_stack(const UnwoundStack& stack) {
  StackId id = stack.is_complete ? complete_root : StackId::none;
  for (const CodeAddress& code : std::views::reverse(stack.frames)) {
    // Such a library's lines and loops are never shown.
    const bool is_coarse = &code == &stack.frames.front() &&
                           (!code.file->may_be_program() || (nodes.size() > max_exact_node_count &&
                                                             !node_ids.contains({id, code})));
    const StackId parent =
        std::exchange(id, find_or_add_node(id, is_coarse ? to_function_start(code) : code));
    if (id == parent) break;
  }
  return id;
}

UnwoundStack load_stack(StackId id) {
  UnwoundStack stack;
  for (; id > complete_root; id = get_node(id).parent) stack.frames.push_back(get_node(id).code);
  stack.is_complete = id == complete_root;
  return stack;
}

bool is_complete(StackId id) {
  while (id > complete_root) id = get_node(id).parent;
  return id == complete_root;
}

bool is_in_io_call(StackId id) {
  for (; id > complete_root && get_node(id).code.file->is_runtime; id = get_node(id).parent) {
    if (get_node(id).code.file->is_io_timer(get_node(id).code.address)) return true;
  }
  return false;
}

std::optional<CodeAddress> find_thread_function(StackId id) {
  std::optional<CodeAddress> outermost;
  for (; id > complete_root; id = get_node(id).parent) {
    if (!get_node(id).code.file->is_runtime) outermost = get_node(id).code;
  }
  return id == complete_root ? outermost.transform(to_function_start) : std::nullopt;
}

StackId find_common_stack(StackId first, StackId second) {
  // A node comes after its parent.
  StackId first_child = StackId::none;
  StackId second_child = StackId::none;
  while (first != second && std::max(first, second) > complete_root) {
    if (first > second) {
      first_child = std::exchange(first, get_node(first).parent);
    } else {
      second_child = std::exchange(second, get_node(second).parent);
    }
  }
  if (first != second) return StackId::none;
  if (first_child == StackId::none || second_child == StackId::none) return first;
  const bool is_one_function = to_function_start(get_node(first_child).code) ==
                               to_function_start(get_node(second_child).code);
  return is_one_function ? second_child : first;
}

StackId find_user_stack(StackId id) {
  while (id > complete_root && !get_node(id).code.file->is_user_code()) id = get_node(id).parent;
  return id > complete_root
             ? find_or_add_node(get_node(id).parent, to_function_start(get_node(id).code))
             : id;
}

}  // namespace pintick::profiler
