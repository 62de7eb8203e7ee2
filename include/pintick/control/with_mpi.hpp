#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "pintick/audit/inspect.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/base/error.hpp"
#include "pintick/control/package_list.hpp"
#include "pintick/control/packages.hpp"
#include "pintick/control/team.hpp"
#include "pintick/group/per_host.hpp"
#include "pintick/mpi/audit.hpp"
#include "pintick/mpi/collective.hpp"
#include "pintick/mpi/communicator.hpp"
#include "pintick/mpi/merge_regions.hpp"
#include "pintick/mpi/mpi_group.hpp"
#include "pintick/records/report.hpp"
#include "pintick/region.h"
#include "pintick/region/registry.hpp"
#include "pintick/report/output.hpp"
#include "pintick/topology/machine.hpp"
#include "pintick/topology/plan.hpp"

// What MPI adds to the calls of region.h: the collective ones.
namespace pintick::control_detail {

// Under the profiler, our own MPI calls must not pass for the program's.
template <class Action>
int run_in_own_region(Action&& action) {
  if (!std::getenv("PINTICK_PROFILING")) return action();
  PINTICK_REGION("pintick");
  return action();
}

// Gives `action` the communicator behind a Fortran handle. An error that the ranks have agreed on
// goes on, to be printed, only on the first of them.
template <class Action>
int run_on_communicator(int handle, Action&& action) {
  if (!mpi::running()) {
    throw Error("MPI is not running; call this between MPI_Init and MPI_Finalize");
  }
  MPI_Comm comm = MPI_Comm_f2c(handle);
  if (comm == MPI_COMM_NULL) throw Error("the communicator is null; call this on its members only");
  try {
    return action(comm);
  } catch (const mpi::AgreedError&) {
    if (mpi::rank(comm) == 0) throw;
    return 1;
  }
}

inline Machine load_rank_machine(MPI_Comm comm, const Hwloc& hwloc) {
  return group_detail::load_once_per_host(mpi_detail::MpiGroup(comm),
                                          [&] { return hwloc.this_machine(false); });
}

inline Report audit_ranks(MPI_Comm comm, const AuditOptions& options) {
  const Hwloc* hwloc = find_package<Hwloc>();
  return hwloc ? mpi::audit(comm, load_rank_machine(comm, *hwloc), options)
               : mpi::audit(comm, options);
}

inline int report_ranks(int handle) {
  return run_on_communicator(handle, [](MPI_Comm comm) {
    const auto audit = [](MPI_Comm own) { return audit_ranks(own, {}); };
    return mpi_detail::report_merged_regions(comm, region_detail::ReportTrigger::request, audit)
               ? 0
               : 1;
  });
}

inline int print_audit_of_ranks(int handle) {
  return run_on_communicator(handle, [](MPI_Comm comm) {
    return run_in_own_region([&] {
      print(audit_ranks(comm, make_audit_options()), stderr);
      return 0;
    });
  });
}

inline int pin_ranks(int handle, const PinRequest& request) {
  const Hwloc& hwloc = require_package<Hwloc>();
  return run_on_communicator(handle, [&](MPI_Comm comm) {
    return run_in_own_region([&] {
      // A name that only some ranks get wrong must not leave the others waiting.
      mpi::agree(comm, [&] { hwloc.check_policy(request); });
      const Machine machine = load_rank_machine(comm, hwloc);
      const Plan plan = group_detail::plan_once_per_host(
          mpi_detail::MpiGroup(comm), machine.allowed, request.threads.count,
          [&](const std::vector<CpuSet>& masks) { return hwloc.plan(machine, masks, request); });
      mpi::agree(comm, [&] { pin_team(plan); });
      return 0;
    });
  });
}

// NOLINTNEXTLINE(misc-definitions-in-headers)
PINTICK_DETAIL_REGISTER_PACKAGE(Mpi, mpi, report_ranks, print_audit_of_ranks, pin_ranks);

}  // namespace pintick::control_detail
