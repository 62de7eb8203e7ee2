#pragma once

#include <string>

namespace pintick::cli {

// Loads a shared library with the files that it would get if it were the only one, whatever has
// been loaded before. Returns its handle, or null with the cause in dlerror().
void* load_library(const std::string& name);

}  // namespace pintick::cli
