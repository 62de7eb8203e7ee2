#pragma once

#include <cstddef>
#include <cstdint>

#include "interface.hpp"

namespace pintick::profiler {

enum class Call : std::uint16_t {
#define CALL(name, ...) name,
#include "calls/calls.def"
#undef CALL
  none
};

inline constexpr auto call_count = static_cast<std::size_t>(Call::none);

}  // namespace pintick::profiler
