#pragma once

#include <optional>
#include <string>

#include "pintick/base/cpu_set.hpp"

namespace pintick {

// Where one thread may run: planned, or read back from the kernel.
struct ThreadPlace {
  int rank = 0;
  int thread = 0;
  std::string host{};
  CpuSet cpus{};
  std::optional<std::string> gpu{};  // The UUID, else the full PCI address.
  std::optional<std::string> nic{};
  bool idle = false;              // A sleeping helper, such as MPI's: it competes for no CPU.
  std::optional<int> task{};      // The kernel's id of a thread that was read back.
  std::optional<int> last_cpu{};  // Where that thread last ran.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("rank", self.rank);
    visit("thread", self.thread);
    visit("host", self.host);
    visit("cpus", self.cpus);
    visit("gpu", self.gpu);
    visit("nic", self.nic);
    visit("idle", self.idle);
    visit("task", self.task);
    visit("last_cpu", self.last_cpu);
  }
};

}  // namespace pintick
