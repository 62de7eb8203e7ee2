#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/base/named.hpp"
#include "pintick/records/process.hpp"
#include "pintick/records/report.hpp"
#include "pintick/records/thread_place.hpp"

namespace pintick {

// What the application can tell an audit about its GPU and its threads.
struct AuditOptions {
  // The device that the application chose, by its driver's number, or by UUID or PCI address.
  std::optional<int> gpu_number{};
  std::string gpu{};
  // Starts a GPU driver that the application has not loaded, to see what is visible.
  bool probe_gpus = false;
  // Task ids of the workers, in thread order. Other threads count only if they are busy.
  std::vector<int> team{};
  // MPI was not meant to join this process to the others that its launcher started.
  bool alone = false;
  // This process is launched in place of another program, which may load a BLAS that it does not.
  bool stand_in = false;
};

}  // namespace pintick

namespace pintick::audit_detail {

// `stand_in` is that of AuditOptions.
Process describe_process(int pid, const Tags& variables, const CpuSet& first_thread,
                         bool stand_in = false);

// The CPUs that this process's control group permits.
CpuSet probe_cpuset();

// Adds one process and its threads to a report.
void add_process(Report& report, Process process, std::vector<ThreadPlace> threads, int rank,
                 const std::string& host);

Report inspect_self(const AuditOptions& options, int rank, const std::string& host);

}  // namespace pintick::audit_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/audit/inspect.ipp"
#endif
