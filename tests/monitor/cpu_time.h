#pragma once

#include <time.h>

static inline double read_thread_seconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// Uses `seconds` of the thread's CPU time, however busy the host is. A macro, so that the time
// belongs to the caller's function and source line.
#define USE_CPU(seconds)                                                                   \
  for (const double end = read_thread_seconds() + (seconds); read_thread_seconds() < end;) \
    for (volatile int step = 0; step < 100000;) step = step + 1

// Keeps a function's frame and name. clang lacks noipa, and does not clone at -O2.
#ifdef __clang__
#define OWN_FRAME __attribute__((noinline, disable_tail_calls))
#else
#define OWN_FRAME __attribute__((noipa, optimize("no-optimize-sibling-calls")))
#endif
