#pragma once

#include <algorithm>
#include <cstddef>

namespace pintick::tools {

// Four classes for each doubling of a size, which keeps a run's hundreds of shapes to some dozens.
inline std::size_t dimension_class(int size) {
  const int shift = std::max(0, 29 - __builtin_clz(static_cast<unsigned>(size)));
  return 4 * static_cast<std::size_t>(shift) + static_cast<std::size_t>(size >> shift);
}

}  // namespace pintick::tools
