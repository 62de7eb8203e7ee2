#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "monitor/code/address_space.hpp"
#include "pintick/region/call_tree.hpp"
#include "pintick/region/read_trace.hpp"

// The program's own regions, which lie in its heap and are read from outside.
namespace pintick::profiler {

// The bytes of another process's object. Its pointers must not be followed.
template <class T>
struct RemoteCopy {
  alignas(T) char bytes[sizeof(T)];

  bool read(const AddressSpace& space, const void* address) {
    return space.read(reinterpret_cast<Word>(address), bytes, sizeof bytes);
  }
  const T* operator->() const { return reinterpret_cast<const T*>(bytes); }
};

// One thread's call tree at some moment.
struct TreeImage {
  struct Node {
    Word address;
    std::size_t parent;
    std::string name;
    RemoteCopy<region_detail::RegionNode> values;
  };

  int task = 0;
  std::unique_ptr<RemoteCopy<region_detail::RegionThread>> thread;
  std::vector<Node> nodes;  // The root first, and parents before their children.
  std::vector<region_detail::EventRing::Event> events;
};

struct RegionImage {
  std::int64_t start = 0;  // Of the region runtime, in ticks.
  std::int64_t now = 0;
  std::vector<TreeImage> trees;
};

struct OpenRegionChain {
  struct Link {
    Word region;
    std::int64_t start;
  };
  std::vector<Link> links;  // The innermost first.
};

}  // namespace pintick::profiler

namespace pintick::region_detail {

// A friend of the classes that it copies.
class TreeCopier {
 public:
  // Empty if the process is gone or cannot be read. `with_events` adds what a trace needs.
  static std::optional<profiler::RegionImage> read_image(const profiler::AddressSpace& space,
                                                         const Registry* registry,
                                                         bool with_events);

  static profiler::OpenRegionChain read_open_regions(const profiler::AddressSpace& space,
                                                     const Registry* registry, int task);

  // A local tree with the image's figures. `origin` is RegionImage::start.
  static std::unique_ptr<CallTree> make_tree(const profiler::TreeImage& image, std::int64_t origin);

  // Adds the nodes that are missing. Null past the limit on regions.
  static RegionNode* find_or_add_path(CallTree& tree, const std::vector<std::string>& path);

 private:
  // Calls visit(address, task) for each RegionThread, until that returns false.
  template <class Visit>
  static bool visit_threads(const profiler::AddressSpace& space, const Registry* registry,
                            Visit visit);

  static bool read_tree(const profiler::AddressSpace& space, const RegionThread* address,
                        bool with_events, profiler::TreeImage& image);
};

}  // namespace pintick::region_detail

namespace pintick::profiler {

// The names from the outermost region down. Empty if they cannot be read.
std::vector<std::string> read_region_path(const AddressSpace& space, Word region);

}  // namespace pintick::profiler
