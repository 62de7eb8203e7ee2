#pragma once

#include <vector>

#include "pintick/audit/inspect.hpp"
#include "pintick/base/config.hpp"
#include "pintick/records/report.hpp"
#include "pintick/topology/machine.hpp"

// The audit without MPI. A machine from this_machine(Devices::find) adds the map, and the rules
// that need a topology.
namespace pintick {

// Reads where the threads of this process may run, and adds the placement findings. Throws Error if
// `options.gpu_number` is not among the GPUs that the driver shows.
Report audit(const Machine& machine, const AuditOptions& options = {});
// The same without a topology.
Report audit(const AuditOptions& options = {});

// The same for running processes of this host, taken as the ranks of one job. A launcher's id
// stands for its ranks. Throws Error if a process does not exist.
Report audit_processes(const Machine& machine, const std::vector<int>& pids);

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/audit/audit.ipp"
#endif
