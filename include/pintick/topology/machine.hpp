#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/records/layout.hpp"

namespace pintick {

// Data caches, as the first allowed CPU sees them. A size is 0 where it is unknown.
struct Caches {
  std::size_t line_bytes = 0;
  std::size_t l1_bytes = 0;
  std::size_t l2_bytes = 0;
  std::size_t l3_bytes = 0;
  std::size_t last_level_total_bytes = 0;  // Summed over the whole machine.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("line_bytes", self.line_bytes);
    visit("l1_bytes", self.l1_bytes);
    visit("l2_bytes", self.l2_bytes);
    visit("l3_bytes", self.l3_bytes);
    visit("last_level_total_bytes", self.last_level_total_bytes);
  }
};

// A host's CPUs, caches and devices as plain data, from `this_machine` or `load_machine`.
struct Machine {
  std::string host{};       // Empty for a described machine, whose plans cannot be applied.
  std::vector<Cpu> cpus{};  // Every online CPU, allowed or not.
  CpuSet cpuset{};          // What the job's cgroup permits.
  CpuSet allowed{};         // The launch mask: what a plan may use.
  Caches caches{};
  std::size_t memory_bytes = 0;
  std::vector<Device> gpus{};
  std::vector<Device> nics{};
  std::string launcher{};  // What set the launch mask, as Launch names it.

  // The part that a report keeps to draw its CPU map.
  Layout layout() const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("host", self.host);
    visit("cpus", self.cpus);
    visit("cpuset", self.cpuset);
    visit("allowed", self.allowed);
    visit("caches", self.caches);
    visit("memory_bytes", self.memory_bytes);
    visit("gpus", self.gpus);
    visit("nics", self.nics);
    visit("launcher", self.launcher);
  }
};

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/topology/machine.ipp"
#endif
