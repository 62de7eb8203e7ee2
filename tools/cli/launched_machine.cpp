#include "launched_machine.hpp"

#include <sched.h>

#include "pintick/hwloc/machine.hpp"

namespace pintick::cli {
namespace {

// libgomp's constructor narrows the first thread if OMP_PLACES is set, which must not shrink the
// plan for another program. Only .preinit_array runs before a library's constructors.
cpu_set_t initial_mask[max_cpus / CPU_SETSIZE];
void record_initial_mask(int, char**, char**) {
  sched_getaffinity(0, sizeof initial_mask, initial_mask);
}
[[gnu::section(".preinit_array"),
  gnu::used]] void (*const before_libraries)(int, char**, char**) = record_initial_mask;

}  // namespace

CpuSet launched_cpus() {
  CpuSet cpus;
  for (int id = 0; id < max_cpus; ++id) {
    if (CPU_ISSET_S(static_cast<std::size_t>(id), sizeof initial_mask, initial_mask))
      cpus.insert(id);
  }
  return cpus;
}

Machine launched_machine(Near near) {
  Machine machine = this_machine(near == Near::nothing ? Devices::skip : Devices::find);
  if (!machine.host.empty()) machine.allowed = machine.cpuset & launched_cpus();
  return machine;
}

}  // namespace pintick::cli
