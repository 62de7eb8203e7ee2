#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "pintick/kernels/node/buffer.hpp"

// The memory that a thread keeps between products, because faulting fresh pages in would take
// longer than a small product.
namespace pintick::node_detail {

enum class Workspace : std::size_t { packing, copy_of_c, team, count };

// exit() destroys thread-local objects before it runs the program's handlers and static
// destructors. A product in one of those gets new buffers, which are never freed.
inline Buffer& get_thread_buffer(Workspace workspace) {
  using Buffers = std::array<Buffer, static_cast<std::size_t>(Workspace::count)>;
  thread_local Buffers* buffers = nullptr;
  thread_local bool had_owner = false;
  struct Owner {
    ~Owner() { delete std::exchange(buffers, nullptr); }
  };
  if (buffers == nullptr) {
    buffers = new Buffers;
    if (!std::exchange(had_owner, true)) {
      [[maybe_unused]] thread_local Owner owner;
    }
  }
  return (*buffers)[static_cast<std::size_t>(workspace)];
}

// Page-aligned storage for `count` elements. What it held may be lost.
template <class T>
T* reserve_workspace(Workspace workspace, std::ptrdiff_t count) {
  Buffer& space = get_thread_buffer(workspace);
  const std::size_t bytes = static_cast<std::size_t>(count) * sizeof(T);
  if (space.bytes() < bytes) space = Buffer{std::max(bytes, 2 * space.bytes())};
  return space.as<T>();
}

}  // namespace pintick::node_detail
