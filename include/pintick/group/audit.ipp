#pragma once

#include "pintick/group/audit.hpp"
#include "pintick/group/per_host.hpp"
#include "pintick/rules/placement.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::group_detail {

PINTICK_INLINE Report audit_group(const Group& group, const Machine* machine,
                                  const AuditOptions& options) {
  Report local;
  group.agree(
      [&] { local = audit_detail::inspect_self(options, group.rank(), group.host_name()); });
  local.processes.front().world = options.alone ? 0 : group.world_size();
  local.processes.front().memory_group = group.split_by_host()->broadcast(group.rank());
  Report report;
  report.root = group.rank() == 0;
  report.placement = group.concatenate(local.placement);
  report.processes = group.concatenate(local.processes);
  if (machine) report.layouts = gather_layouts(group, *machine);
  report.findings = diagnose_placement(report);
  return report;
}

}  // namespace pintick::group_detail
PINTICK_DETAIL_END_UNTIMED
