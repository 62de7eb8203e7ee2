#pragma once

#include "pintick/audit/audit.hpp"
#include "pintick/audit/inspect_others.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/rules/placement.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::audit_detail {

inline Report add_findings(Report report, const Machine& machine) {
  if (!machine.cpus.empty()) {
    report.layouts = {machine.layout()};
    report.layouts.front().hosts = {os_detail::host_name()};
  }
  report.findings = diagnose_placement(report);
  return report;
}

}  // namespace pintick::audit_detail

namespace pintick {

PINTICK_INLINE Report audit(const Machine& machine, const AuditOptions& options) {
  return audit_detail::add_findings(audit_detail::inspect_self(options, 0, host_name()), machine);
}

PINTICK_INLINE Report audit(const AuditOptions& options) { return audit(Machine{}, options); }

PINTICK_INLINE Report audit_processes(const Machine& machine, const std::vector<int>& pids) {
  return audit_detail::add_findings(audit_detail::inspect_others(pids), machine);
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
