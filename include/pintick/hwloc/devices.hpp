#pragma once

#include "pintick/base/config.hpp"

namespace pintick {

// Whether `this_machine` looks for GPUs and network adapters, which makes it several times slower.
enum class Devices { skip, find };

}  // namespace pintick
