#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <string>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/error.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/affinity/memory.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

PINTICK_INLINE std::size_t page_bytes() {
  return static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
}

inline void check_numa_call(long result) {
  if (result >= 0) return;
  throw Error(std::string("the kernel refused a NUMA request: ") + std::strerror(errno) +
              "; name nodes that have memory and, in a container, allow CAP_SYS_NICE");
}

struct KernelMemoryPolicy {
  KernelMemoryPolicy(Memory memory, const std::vector<int>& nodes) {
    constexpr long mpol_interleave = 3;
    constexpr long mpol_local = 4;
    mode = memory == Memory::local ? mpol_local : mpol_interleave;
    if (memory == Memory::local) return;
    const CpuSet requested(nodes);
    if (!requested.empty() && (requested.front() < 0 || requested.back() >= 1024)) {
      throw Error("NUMA nodes are numbered from 0 to 1023; take them from Plan::numa_nodes()");
    }
    // The kernel trims a full word to the nodes that the job may use.
    mask = nodes.empty() ? MaskWords{~0UL} : to_mask(requested);
  }
  // The kernel reads one bit fewer than it is told.
  std::size_t bits() const { return mask.empty() ? 0 : mask.size() * mask_word_bits + 1; }

  long mode;
  MaskWords mask;
};

}  // namespace pintick::os_detail

namespace pintick {

PINTICK_INLINE void set_memory_policy(Memory memory, const std::vector<int>& nodes) {
  const os_detail::KernelMemoryPolicy policy(memory, nodes);
  os_detail::check_numa_call(
      ::syscall(SYS_set_mempolicy, policy.mode, policy.mask.data(), policy.bits()));
}

PINTICK_INLINE void set_memory_policy(void* data, std::size_t bytes, Memory memory,
                                      const std::vector<int>& nodes) {
  const os_detail::KernelMemoryPolicy policy(memory, nodes);
  const auto start = reinterpret_cast<std::uintptr_t>(data);
  const std::size_t page_offset = start % os_detail::page_bytes();
  os_detail::check_numa_call(::syscall(SYS_mbind, start - page_offset, bytes + page_offset,
                                       policy.mode, policy.mask.data(), policy.bits(), 0L));
}

PINTICK_INLINE PageNodes page_nodes(const void* data, std::size_t bytes) {
  constexpr std::size_t batch_size = 1024;
  const std::size_t page = os_detail::page_bytes();
  const auto start = reinterpret_cast<std::uintptr_t>(data);
  PageNodes counts;
  for (std::uintptr_t next = start - start % page; bytes > 0 && next < start + bytes;) {
    std::uintptr_t pages[batch_size];
    int nodes[batch_size];
    std::size_t count = 0;
    for (; count < batch_size && next < start + bytes; next += page) pages[count++] = next;
    os_detail::check_numa_call(::syscall(SYS_move_pages, 0L, count, pages, nullptr, nodes, 0L));
    for (std::size_t i = 0; i < count; ++i) {
      const auto node = static_cast<std::size_t>(nodes[i]);
      if (nodes[i] >= 0 && node >= counts.on_node.size()) counts.on_node.resize(node + 1);
      ++(nodes[i] < 0 ? counts.absent : counts.on_node[node]);
    }
  }
  return counts;
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
