#pragma once

#include <string>
#include <vector>

#include "pintick/base/cpu_set.hpp"

namespace pintick {

// One hardware thread. core and l3 are unique across the machine, and rise with the physical ids.
struct Cpu {
  int id = 0;  // The operating system's number.
  int core = 0;
  int l3 = 0;    // -1 without an L3 cache.
  int numa = 0;  // -1 without a NUMA node of its own.
  int package = 0;
  int kind = 0;     // 0 for the fastest cores of a hybrid chip.
  int logical = 0;  // hwloc's index, by which Open MPI counts.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("id", self.id);
    visit("core", self.core);
    visit("l3", self.l3);
    visit("numa", self.numa);
    visit("package", self.package);
    visit("kind", self.kind);
    visit("logical", self.logical);
  }
};

// A GPU or a network adapter.
struct Device {
  std::string name{};  // An adapter's name, such as mlx5_0, or a GPU's vendor: nvidia, amd, intel.
  std::string pci{};   // The full address, as in 0000:c1:00.0.
  CpuSet cpus{};       // The CPUs local to it.
  int port = 0;        // An InfiniBand adapter's first active port. 0 if it is unknown.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("name", self.name);
    visit("pci", self.pci);
    visit("cpus", self.cpus);
    visit("port", self.port);
  }
};

// The CPUs of hosts with identical topology, so that a saved result can draw its own map.
struct Layout {
  std::vector<std::string> hosts{};
  std::vector<Cpu> cpus{};
  CpuSet cpuset{};  // What the job's cgroup permits. Empty means every CPU.
  std::vector<Device> gpus{};
  std::vector<Device> nics{};

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("hosts", self.hosts);
    visit("cpus", self.cpus);
    visit("cpuset", self.cpuset);
    visit("gpus", self.gpus);
    visit("nics", self.nics);
  }
};

}  // namespace pintick
