#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/records/layout.hpp"
#include "pintick/records/process.hpp"
#include "pintick/records/thread_place.hpp"
#include "pintick/topology/levels.hpp"

// Flat placement records, regrouped by host and rank for the rules and the pictures.
namespace pintick::topology_detail {

const Process* unknown_process();

struct RankView {
  const ThreadPlace* first = nullptr;
  const Process* process = unknown_process();
  std::vector<const ThreadPlace*> working{};  // Never empty.
  std::size_t idle = 0;
  CpuSet cpus{};  // What the working threads may use between them.

  int id() const;
};

struct HostView {
  std::string name{};
  const Layout* layout = nullptr;  // Null where the topology was not recorded.
  std::vector<RankView> ranks{};
  Cpus cpus{};      // In compact order. Without a layout, each CPU seen counts as a core.
  CpuSet cpuset{};  // What the job could use.
  CpuSet used{};
  std::size_t threads = 0;
  std::size_t peers = 0;     // The job's ranks on the host, seen or not.
  std::size_t job_cpus = 0;  // How many CPUs the batch system gave the job; 0 if unknown.
  CpuSet job_mask{};         // What is known to be the job's, where it has only part of the host.
};

// Indices of equal names, grouped in order of first appearance.
std::vector<std::vector<std::size_t>> group_equal(const std::vector<std::string>& names);

// The views point into the arguments.
std::vector<HostView> hosts_of(const std::vector<ThreadPlace>& placement,
                               const std::vector<Layout>& layouts,
                               const std::vector<Process>& processes = {});

// "n1, n2, n3 and 125 more".
std::string some_of(const std::vector<std::string>& names, std::size_t max_count = 3);

}  // namespace pintick::topology_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/topology/job.ipp"
#endif
