#pragma once

#include <time.h>

static inline double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// Inlined, so that the time belongs to the function that calls it.
__attribute__((always_inline)) static inline void spin(double seconds) {
  for (const double end = now() + seconds; now() < end;) {
    for (volatile int i = 0; i < 50000; ++i) continue;
  }
}
