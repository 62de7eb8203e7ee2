#include "monitor/process/region_image.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "bounded_table.hpp"
#include "monitor/clock.hpp"

namespace pintick::profiler {
namespace {

std::string read_region_name(const AddressSpace& space,
                             const RemoteCopy<region_detail::RegionNode>& node) {
  std::string name(std::min(node->name.size(), rules_detail::max_region_name), '\0');
  return space.read(to_word(node->name.data()), name.data(), name.size()) ? name : "(unreadable)";
}

// The address of a member of the remote object at `address`, given the member in a local object.
template <class Object, class Member>
const Member* find_remote_member(const Object* address, const Object* local, const Member* member) {
  return reinterpret_cast<const Member*>(to_word(address) + (to_word(member) - to_word(local)));
}

}  // namespace

std::vector<std::string> read_region_path(const AddressSpace& space, Word region) {
  std::vector<std::string> path;
  RemoteCopy<region_detail::RegionNode> node;
  for (const void* address = reinterpret_cast<const void*>(region);
       path.size() <= rules_detail::max_region_depth && node.read(space, address);
       address = node->parent) {
    if (node->parent == nullptr) return path;
    path.insert(path.begin(), read_region_name(space, node));
  }
  return {};
}

}  // namespace pintick::profiler

namespace pintick::region_detail {

using profiler::RemoteCopy;
using profiler::to_word;
using profiler::Word;

namespace {

// Only for the offsets of its members.
const RegionThread* get_model_thread() {
  static const RemoteCopy<RegionThread> model{};
  return model.operator->();
}

template <class Member>
bool read_thread_member(const profiler::AddressSpace& space, const RegionThread* address,
                        const Member& model_member, RemoteCopy<Member>& copy) {
  return copy.read(space, profiler::find_remote_member(address, get_model_thread(), &model_member));
}

}  // namespace

template <class Visit>
bool TreeCopier::visit_threads(const profiler::AddressSpace& space, const Registry* registry,
                               Visit visit) {
  constexpr std::size_t max_thread_count = 1 << 16;
  RemoteCopy<Registry> copy;
  if (!copy.read(space, registry)) return false;
  std::size_t count = 0;
  for (const RegionThread* address : {copy->workers.get(), copy->leaders.get()}) {
    // The members before the tree.
    alignas(RegionThread) char head[cache_line_pair];
    const auto* thread = reinterpret_cast<const RegionThread*>(head);
    for (; address != nullptr && ++count < max_thread_count; address = thread->next) {
      if (!space.read(to_word(address), head, sizeof head) || !visit(address, thread->task.get()))
        return false;
    }
  }
  return true;
}

bool TreeCopier::read_tree(const profiler::AddressSpace& space, const RegionThread* address,
                           bool with_events, profiler::TreeImage& image) {
  image.thread = std::make_unique<RemoteCopy<RegionThread>>();
  if (!image.thread->read(space, address)) return false;
  std::map<const RegionNode*, std::size_t> indices;
  const RegionNode* next =
      profiler::find_remote_member(address, get_model_thread(), get_model_thread()->tree.root());
  while (next != nullptr && image.nodes.size() <= rules_detail::max_regions_per_thread) {
    profiler::TreeImage::Node node{to_word(next), 0, "", {}};
    if (!node.values.read(space, next)) return false;
    node.parent = indices[node.values->parent];
    node.name = profiler::read_region_name(space, node.values);
    indices[next] = image.nodes.size();
    next = node.values->next_created.get();
    image.nodes.push_back(std::move(node));
  }
  const EventRing& ring = (*image.thread)->tree.events();
  if (!with_events || !ring.active()) return true;
  static_assert(sizeof(EventRing::Slot) == sizeof(EventRing::Event));
  image.events.resize(std::min({ring.total(), ring.capacity_, rules_detail::max_trace_events}));
  if (!space.read(to_word(ring.slots_), image.events.data(),
                  image.events.size() * sizeof(EventRing::Event)))
    return false;
  if (!image.events.empty())
    std::ranges::rotate(
        image.events,
        image.events.begin() + static_cast<std::ptrdiff_t>(ring.total() % image.events.size()));
  return true;
}

std::optional<profiler::RegionImage> TreeCopier::read_image(const profiler::AddressSpace& space,
                                                            const Registry* registry,
                                                            bool with_events) {
  RemoteCopy<Registry> copy;
  if (!copy.read(space, registry)) return std::nullopt;
  profiler::RegionImage image{copy->start, 0, {}};
  const bool is_whole = visit_threads(space, registry, [&](const RegionThread* address, int task) {
    image.trees.emplace_back().task = task;
    return read_tree(space, address, with_events, image.trees.back());
  });
  if (!is_whole) return std::nullopt;
  std::ranges::reverse(image.trees);  // Leaders, then workers, the oldest of each first.
  image.now = profiler::get_region_clock().now();
  return image;
}

profiler::OpenRegionChain TreeCopier::read_open_regions(const profiler::AddressSpace& space,
                                                        const Registry* registry, int task) {
  profiler::OpenRegionChain chain;
  visit_threads(space, registry, [&](const RegionThread* address, int own_task) {
    RemoteCopy<RegionNode*> current;
    if (own_task != task) return true;
    if (!read_thread_member(space, address, get_model_thread()->tree.current_, current))
      return false;
    RemoteCopy<RegionNode> node;
    for (const RegionNode* region = *current.operator->();
         chain.links.size() <= rules_detail::max_region_depth && region != nullptr &&
         node.read(space, region);
         region = node->parent) {
      if (node->start.get() != 0) chain.links.push_back({to_word(region), node->start.get()});
    }
    return false;
  });
  return chain;
}

std::unique_ptr<CallTree> TreeCopier::make_tree(const profiler::TreeImage& image,
                                                std::int64_t origin) {
  auto tree = std::make_unique<CallTree>(image.events.size(), origin);
  const CallTree& original = (*image.thread)->tree;
  // Neither has a pointer.
  std::memcpy(static_cast<void*>(&tree->faults_), &original.faults_, sizeof(FaultLog));
  std::memcpy(static_cast<void*>(&tree->timeline_), &original.timeline_, sizeof(Timeline));
  std::vector<RegionNode*> nodes{tree->nodes_.root()};
  std::map<Word, const RegionNode*> by_address;
  for (const profiler::TreeImage::Node& copied : std::span(image.nodes).subspan(1)) {
    RegionNode* node = tree->nodes_.child(nodes[copied.parent], copied.name);
    if (node == nullptr) break;
    by_address[copied.address] = nodes.emplace_back(node);
    for (const auto member : {&RegionNode::start, &RegionNode::ticks, &RegionNode::shortest,
                              &RegionNode::longest, &RegionNode::hosted, &RegionNode::reentered}) {
      (node->*member).set((copied.values.operator->()->*member).get());
    }
    node->calls.set(copied.values->calls.get());
    node->flops.set(copied.values->flops.get());
    node->bytes.set(copied.values->bytes.get());
    node->scoped.set(copied.values->scoped.get());
  }
  for (const EventRing::Event& event : image.events) {
    if (const RegionNode* node = by_address[to_word(event.node)])
      tree->events_.add({node, event.start, event.end});
  }
  return tree;
}

RegionNode* TreeCopier::find_or_add_path(CallTree& tree, const std::vector<std::string>& path) {
  RegionNode* node = tree.nodes_.root();
  for (const std::string& name : path) {
    if (node != nullptr) node = tree.nodes_.child(node, name);
  }
  return node;
}

}  // namespace pintick::region_detail
