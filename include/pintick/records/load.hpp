#pragma once

#include <string>
#include <vector>

#include "pintick/base/cpu_set.hpp"

namespace pintick::records_detail {

struct BusyProcess {
  int pid = 0;
  std::string name{};
  double cpus_used = 0;
  CpuSet cpus{};  // Where it was running.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("pid", self.pid);
    visit("name", self.name);
    visit("cpus_used", self.cpus_used);
    visit("cpus", self.cpus);
  }
};

// What else used a job's CPUs and memory on one host while the job itself slept.
struct Load {
  std::string host{};
  // Pid 0 stands for time that no visible process accounts for.
  std::vector<BusyProcess> processes{};
  double swapped_bytes_per_second = 0;
  double available_bytes = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("host", self.host);
    visit("processes", self.processes);
    visit("swapped_bytes_per_second", self.swapped_bytes_per_second);
    visit("available_bytes", self.available_bytes);
  }
};

}  // namespace pintick::records_detail
