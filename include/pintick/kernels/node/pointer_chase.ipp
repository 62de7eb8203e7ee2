#pragma once

#include <string>
#include <utility>

#include "pintick/base/error.hpp"
#include "pintick/base/random.hpp"
#include "pintick/kernels/node/pointer_chase.hpp"

namespace pintick::kernels {

PINTICK_INLINE PointerChase::PointerChase(std::size_t bytes, std::size_t line_bytes)
    : memory_{bytes} {
  if (line_bytes == 0 || line_bytes % sizeof(Link) != 0 || bytes < line_bytes) {
    throw Error{"line_bytes must be a multiple of 8 in [8, bytes], got " +
                std::to_string(line_bytes) + " with bytes = " + std::to_string(bytes)};
  }
  lines_ = bytes / line_bytes;
  const auto line = [&](std::size_t i) {
    return memory_.as<Link>() + i * (line_bytes / sizeof(Link));
  };
  for (std::size_t i = 0; i < lines_; ++i) line(i)->next = line(i);
  // Sattolo's shuffle gives one cycle through all lines; a plain shuffle would give short ones.
  base_detail::Random random;
  for (std::size_t i = lines_ - 1; i > 0; --i)
    std::swap(line(i)->next, line(random.below(i))->next);
  current_ = line(0);
}

PINTICK_INLINE const void* PointerChase::follow(std::size_t loads) {
  const Link* current = current_;
  for (; loads > 0; --loads) current = current->next;
  current_ = current;
  return current;
}

}  // namespace pintick::kernels
