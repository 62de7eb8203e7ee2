#pragma once

#include <omp.h>

#include "pintick/base/config.hpp"

namespace pintick::omp {

// A clock that reads omp_get_wtime().
struct Clock {
  double now() const noexcept { return omp_get_wtime(); }
  const char* name() const noexcept { return "OpenMP"; }
};

}  // namespace pintick::omp
