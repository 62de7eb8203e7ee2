// Runs inside QEMU, on 16 CPUs in two sockets and NUMA nodes. Prints what the kernel confirms.
#include <sys/mman.h>

#include "pintick/hwloc/machine.hpp"
#include "pintick/omp/first_touch.hpp"
#include "pintick/omp/scoped_pin.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/affinity/memory.hpp"
#include "pintick/placement/plan.hpp"

using namespace pintick;

namespace {

template <class Policy>
void show_cpus(const char* name, const Machine& machine, const Policy& policy, int threads) {
  const pintick::omp::ScopedPin pin{plan(machine, policy, Threads{threads})};
  std::vector<std::string> cpus(static_cast<std::size_t>(pin.threads()));
#pragma omp parallel
  cpus[static_cast<std::size_t>(omp_get_thread_num())] = std::to_string(sched_getcpu());
  std::printf("%s: %s\n", name, text::join(cpus, " ").c_str());
}

// The pages on each node, for each half of a buffer.
void show_pages(const char* name, const Machine& machine, const List& cpus, Memory memory) {
  constexpr std::size_t half = std::size_t{64} * 4096;
  const pintick::omp::ScopedPin pin{plan(machine, cpus)};
  auto* data = static_cast<char*>(
      mmap(nullptr, 2 * half, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  set_memory_policy(data, 2 * half, memory);
  pintick::omp::first_touch(data, 2 * half);
  std::printf("%s:", name);
  for (const char* part : {data, data + half}) {
    PageNodes found = page_nodes(part, half);
    found.on_node.resize(2);
    std::printf(" %zu/%zu", found.on_node[0], found.on_node[1]);
  }
  std::printf("\n");
}

}  // namespace

int main(int argc, char** argv) {
  const Machine machine = this_machine();
  if (argc > 1) {
    show_cpus(argv[1], machine, exclude_os_core(Scatter{}), 0);
    try {
      pin_thread({0, 4});
    } catch (const Error& error) {
      std::printf("%s\n", error.what());
    }
    return 0;
  }
  for (const char* name :
       {"compact", "scatter", "balanced", "list:3,1,8-11", "kmp:granularity=fine,compact,1"}) {
    show_cpus(name, machine, NamedPolicy(name), 6);
  }
  show_cpus("no OS core", machine, exclude_os_core(Compact{}), 3);
  show_pages("first touch", machine, List{{8, 0}}, Memory::local);
  show_pages("one thread", machine, List{{8}}, Memory::local);
  show_pages("interleaved", machine, List{{8}}, Memory::interleaved);
}
