#pragma once

#include <cstddef>

#include "pintick/base/config.hpp"

namespace pintick::omp {

// Has each thread of the team touch the pages that a schedule(static) loop over the buffer gives
// it. Call it after pinning and before anything else writes the buffer. Keeps the contents.
void first_touch(void* data, std::size_t bytes);

}  // namespace pintick::omp

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/omp/first_touch.ipp"
#endif
