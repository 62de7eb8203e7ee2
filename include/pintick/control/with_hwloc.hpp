#pragma once

#include <vector>

#include "pintick/base/cpu_set.hpp"
#include "pintick/control/packages.hpp"
#include "pintick/hwloc/machine.hpp"
#include "pintick/hwloc/topology.hpp"
#include "pintick/placement/named_policy.hpp"
#include "pintick/placement/plan.hpp"
#include "pintick/placement/restrictions.hpp"
#include "pintick/topology/machine.hpp"
#include "pintick/topology/plan.hpp"

// What hwloc adds to the calls of region.h: the machine, and so plans.
namespace pintick::control_detail {

inline Machine load_this_machine(bool find_devices) {
  return this_machine(find_devices ? Devices::find : Devices::skip);
}

inline auto make_policy(const PinRequest& request) {
  const NamedPolicy policy(request.policy ? request.policy : "");
  auto chosen =
      request.exclude_os_core ? exclude_os_core(policy) : placement_detail::restricted(policy);
  chosen.restrictions.caller = Caller::c_or_fortran;
  return chosen;
}

inline void check_policy(const PinRequest& request) { make_policy(request); }

inline Plan plan_host(const Machine& machine, const std::vector<CpuSet>& masks,
                      const PinRequest& request) {
  return plan(machine, masks, make_policy(request), request.threads);
}

// NOLINTNEXTLINE(misc-definitions-in-headers)
PINTICK_DETAIL_REGISTER_PACKAGE(Hwloc, hwloc, load_this_machine, check_policy, plan_host);

}  // namespace pintick::control_detail
