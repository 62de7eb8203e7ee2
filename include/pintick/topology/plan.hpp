#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/layout.hpp"
#include "pintick/records/report.hpp"
#include "pintick/records/thread_place.hpp"

namespace pintick {

// Where threads should run on one host. ThreadPin and omp::ScopedPin apply it.
struct Plan {
  std::vector<ThreadPlace> placement{};  // Every thread of every rank on the host.
  Layout layout{};
  Findings findings{};
  int rank = 0;  // The rank that the functions below describe, and that a pin applies.

  // The CPUs of each thread, in thread order.
  std::vector<CpuSet> places() const;
  // How many threads the rank has.
  int threads() const;
  // The CPUs of all the rank's threads.
  CpuSet cpus() const;
  // The NUMA nodes of those CPUs, in ascending order.
  std::vector<int> numa_nodes() const;
  // The first thread's record, which names the rank's host, GPU and adapter. Throws Error if the
  // plan has no such rank.
  const ThreadPlace& first() const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("placement", self.placement);
    visit("layout", self.layout);
    visit("findings", self.findings);
    visit("rank", self.rank);
  }
};

// The plan as a report, to print or save. Throws Error if the plan does not contain its own `rank`.
Report to_report(const Plan& plan);

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/topology/plan.ipp"
#endif
