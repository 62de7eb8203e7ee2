#pragma once

#include "pintick/hwloc/machine.hpp"
#include "pintick/omp/hwloc/audit.hpp"
#include "pintick/omp/team_tasks.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::omp {

PINTICK_INLINE Report audit(AuditOptions options) {
  options.team = team_tasks();
  return pintick::audit(this_machine(Devices::find), options);
}

}  // namespace pintick::omp
PINTICK_DETAIL_END_UNTIMED
