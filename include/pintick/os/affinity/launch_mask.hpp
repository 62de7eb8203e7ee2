#pragma once

#include <dlfcn.h>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"

namespace pintick::os_detail {

// A function of a library that the program may or may not have. Null if it has not.
template <class Function>
Function* find_symbol(void* library, const char* name) {
  return reinterpret_cast<Function*>(::dlsym(library, name));
}

}  // namespace pintick::os_detail

namespace pintick {

// The CPUs that this process was given, whatever a ScopedPin, a ThreadPin or pintick_pin has done
// since. An OpenMP runtime that binds has narrowed the first thread, libgomp even before main, but
// its places still cover the mask that it found.
CpuSet launch_mask();

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/affinity/launch_mask.ipp"
#endif
