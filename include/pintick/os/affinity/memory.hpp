#pragma once

#include <cstddef>
#include <vector>

#include "pintick/base/config.hpp"

// NUMA placement through the system calls, so that libnuma is not needed.
namespace pintick {

// Which NUMA node a new page goes to.
enum class Memory {
  local,       // A page goes to the node of the thread that first touches it.
  interleaved  // Pages go to the nodes in turn.
};

// How many pages of a buffer are on each NUMA node.
struct PageNodes {
  std::vector<std::size_t> on_node{};  // Counts, by the node's number.
  std::size_t absent = 0;              // Not yet touched, or swapped out.
};

}  // namespace pintick

namespace pintick::os_detail {

std::size_t page_bytes();

}  // namespace pintick::os_detail

namespace pintick {

// Sets the policy for all later allocations of this thread, and of the threads and programs that it
// starts. Interleaving uses `nodes`, or by default all. Throws Error if the kernel refuses.
void set_memory_policy(Memory memory, const std::vector<int>& nodes = {});

// The same for the pages of one buffer that are not yet touched.
void set_memory_policy(void* data, std::size_t bytes, Memory memory,
                       const std::vector<int>& nodes = {});

// Counts a buffer's pages by NUMA node, without touching them. Throws Error if the kernel refuses.
PageNodes page_nodes(const void* data, std::size_t bytes);

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/affinity/memory.ipp"
#endif
