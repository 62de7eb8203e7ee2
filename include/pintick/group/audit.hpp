#pragma once

#include "pintick/audit/inspect.hpp"
#include "pintick/base/config.hpp"
#include "pintick/group/group.hpp"
#include "pintick/records/report.hpp"
#include "pintick/topology/machine.hpp"

namespace pintick::group_detail {

// Collective. Gathers where every thread of every rank is, and judges it, on rank 0. Without a
// `machine` there is no map, and no rule that needs a topology.
Report audit_group(const Group& group, const Machine* machine, const AuditOptions& options);

}  // namespace pintick::group_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/group/audit.ipp"
#endif
