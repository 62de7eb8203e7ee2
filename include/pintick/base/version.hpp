#pragma once

#include "pintick/base/config.hpp"

namespace pintick {

// Of this release of the library.
inline constexpr const char* version = "0.2.0";
// The "format" field of every result file.
inline constexpr const char* format_version = "pintick/1";

}  // namespace pintick
