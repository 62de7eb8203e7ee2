#pragma once

#include <concepts>

#include "pintick/base/config.hpp"
#include "pintick/group/per_host.hpp"
#include "pintick/hwloc/topology.hpp"
#include "pintick/mpi/communicator.hpp"
#include "pintick/mpi/mpi_group.hpp"
#include "pintick/placement/placement_policy.hpp"
#include "pintick/placement/restrictions.hpp"
#include "pintick/topology/machine.hpp"
#include "pintick/topology/plan.hpp"

// All of these are collective, and an error on one rank is thrown on every rank.
namespace pintick::mpi {

// This rank's host and launch mask. hwloc is loaded once on each host.
Machine this_machine(MPI_Comm comm, Devices devices = Devices::skip);

// Ranks on a host that share CPUs divide them. The plan speaks for the calling rank.
template <class Policy>
Plan plan(MPI_Comm comm, const Machine& machine, const Policy& policy, Threads threads = {}) {
  return group_detail::plan_group(mpi_detail::MpiGroup(comm), machine,
                                  placement_detail::make_policy_ref(policy), threads);
}

template <class Policy>
Plan plan(MPI_Comm comm, const Policy& policy, Threads threads = {}) {
  const bool needs_devices = placement_detail::make_policy_ref(policy).needs_devices();
  return plan(comm, this_machine(comm, needs_devices ? Devices::find : Devices::skip), policy,
              threads);
}

// A bare count does not compile.
template <class... Arguments>
  requires(std::integral<Arguments> || ...)
Plan plan(MPI_Comm /*comm*/, const Arguments&... /*arguments*/) {
  (placement_detail::reject_bare_count<Arguments>(), ...);
  return {};
}

}  // namespace pintick::mpi

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/mpi/hwloc/plan.ipp"
#endif
