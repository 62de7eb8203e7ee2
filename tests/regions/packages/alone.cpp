// A program that has only hwloc, and so pins the calling thread to all of its plan's CPUs.

#include <sched.h>

#include <cstdio>
#include <initializer_list>

#include "pintick/region.h"

int main() {
  for (const int threads : {1, 0}) {
    const int status = pintick_pin("compact", threads, 0);
    cpu_set_t cpus{};
    sched_getaffinity(0, sizeof cpus, &cpus);
    std::printf("%d on %d\n", status, CPU_COUNT(&cpus));
  }
  std::printf("%d\n", pintick_pin("compact", 60000, 0));
  return pintick_report_mpi(0);
}
