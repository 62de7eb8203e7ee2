#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/base/named.hpp"

namespace pintick {

// A GPU as its driver shows it to one process. It is identified by UUID or PCI address, since model
// names repeat and device numbers differ between processes.
struct Gpu {
  std::string vendor{};  // nvidia, amd or intel.
  std::string uuid{};
  std::string pci{};
  bool in_use = false;  // The application named it, or holds a context on it.

  // The UUID, or else the PCI address. Empty if neither is known.
  const std::string& id() const { return uuid.empty() ? pci : uuid; }

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("vendor", self.vendor);
    visit("uuid", self.uuid);
    visit("pci", self.pci);
    visit("in_use", self.in_use);
  }
};

// What an audit learns about a rank, besides where its threads are.
struct Process {
  int rank = 0;
  std::string host{};
  int pid = 0;
  std::string launcher{};  // As in Launch.
  int launched = 1;        // Processes that the launcher says it started.
  int world = 0;           // Processes that MPI knows of; 0 without MPI.
  int memory_group = 0;    // The lowest rank that MPI says shares memory with this one.
  std::string runtime{};   // libgomp, libomp, or empty.
  CpuSet launch_mask{};    // Empty where it can no longer be known.
  CpuSet cpuset{};
  Tags environment{};  // The variables that affect placement.
  std::vector<Gpu> gpus{};
  int launched_here = 1;  // Those of `launched` that are on this host.
  int job_cpus = 0;       // What the batch system gave the job on this host; 0 if unknown.
  int job_gpus = 0;
  CpuSet job_mask{};    // CPUs that are known to be the job's.
  CpuSet started_on{};  // What `pintick run` gave it, or outside a job its parent's mask.
  CpuSet isolated{};    // The host's CPUs between which the kernel moves no thread.
  std::optional<double> cpu_quota{};  // The CPUs' worth of time that its control group may use.
  std::string quota_group{};          // The same for processes under one quota.
  std::string threaded_blas{};        // The file name of a loaded BLAS that has its own threads.
  std::string memory_policy{};        // As the kernel writes it: default, bind:1 and so on.
  std::vector<double> node_bytes{};   // Private memory by NUMA node. Empty on a host with one.
  int working_processes = 1;          // More in a pool, whose threads all count as the rank's.

  // The first GPU in use, else the only one visible. Null where neither singles one out.
  const Gpu* gpu() const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("rank", self.rank);
    visit("host", self.host);
    visit("pid", self.pid);
    visit("launcher", self.launcher);
    visit("launched", self.launched);
    visit("world", self.world);
    visit("memory_group", self.memory_group);
    visit("runtime", self.runtime);
    visit("launch_mask", self.launch_mask);
    visit("cpuset", self.cpuset);
    visit("environment", self.environment);
    visit("gpus", self.gpus);
    visit("launched_here", self.launched_here);
    visit("job_cpus", self.job_cpus);
    visit("job_gpus", self.job_gpus);
    visit("job_mask", self.job_mask);
    visit("started_on", self.started_on);
    visit("isolated", self.isolated);
    visit("cpu_quota", self.cpu_quota);
    visit("quota_group", self.quota_group);
    visit("threaded_blas", self.threaded_blas);
    visit("memory_policy", self.memory_policy);
    visit("node_bytes", self.node_bytes);
    visit("working_processes", self.working_processes);
  }
};

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/records/process.ipp"
#endif
