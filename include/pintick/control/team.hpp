#pragma once

#include <vector>

#include "pintick/audit/inspect.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/control/package_list.hpp"
#include "pintick/control/packages.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/affinity/pin_record.hpp"
#include "pintick/os/affinity/thread_pin.hpp"
#include "pintick/topology/plan.hpp"

// The threads that the calls act on: the OpenMP team, or without OpenMP the calling thread.
namespace pintick::control_detail {

inline void pin_team(const Plan& plan) {
  if (const OpenMp* openmp = find_package<OpenMp>()) return openmp->pin_team(plan);
  os_detail::places_here(plan);  // Refuses a plan for another machine.
  os_detail::PinRecord record(std::vector<CpuSet>(1, plan.cpus()));
  pin_thread(plan.cpus());  // Threads that start later share the rank's CPUs.
  record.keep();
}

inline AuditOptions make_audit_options() {
  AuditOptions options;
  if (const OpenMp* openmp = find_package<OpenMp>()) options.team = openmp->team_tasks();
  return options;
}

}  // namespace pintick::control_detail
