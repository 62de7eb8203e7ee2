#pragma once

#include <pthread.h>

#include <cstdio>
#include <cstdlib>
#include <exception>

#include "pintick/audit/audit.hpp"
#include "pintick/control/package_list.hpp"
#include "pintick/control/packages.hpp"
#include "pintick/control/team.hpp"
#include "pintick/placement/restrictions.hpp"
#include "pintick/region.h"
#include "pintick/report/output.hpp"
#include "pintick/topology/machine.hpp"

// The calls of region.h that need a package. They are weak, since a program may have several
// copies. NOLINTBEGIN(misc-definitions-in-headers)
namespace pintick {
namespace control_detail {

// Runs `action`, and turns what it throws into a message and the status 1: C and Fortran can catch
// nothing, and the program's MPI error handler may throw anything. Cancelling a thread unwinds it
// too, so that waits until the call is over.
template <class Action>
int run_guarded(const char* call, Action&& action) noexcept {
  int cancellation = 0;
  ::pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
  int status = 1;
  try {
    status = action();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", call, error.what());
  } catch (...) {
    std::fprintf(stderr, "%s: a handler of the program threw an exception\n", call);
  }
  ::pthread_setcancelstate(cancellation, &cancellation);
  return status;
}

inline PinRequest make_pin_request(const char* policy, int threads, int exclude_os_core) {
  const char* variable = std::getenv("OMP_NUM_THREADS");
  if (threads == 0 && variable) threads = static_cast<int>(std::strtol(variable, nullptr, 10));
  return {policy, Threads{threads}, exclude_os_core != 0};
}

inline int pin_locally(const PinRequest& request) {
  const Hwloc& hwloc = require_package<Hwloc>();
  const Machine machine = hwloc.this_machine(false);
  pin_team(hwloc.plan(machine, {machine.allowed}, request));
  return 0;
}

inline int print_audit_locally() {
  const Hwloc* hwloc = find_package<Hwloc>();
  print(audit(hwloc ? hwloc->this_machine(true) : Machine{}, make_audit_options()), stderr);
  return 0;
}

}  // namespace control_detail
}  // namespace pintick

[[gnu::weak]] int pintick_report_mpi(int comm) noexcept {
  using namespace pintick::control_detail;
  return run_guarded(__func__, [&] { return require_package<Mpi>().report(comm); });
}

[[gnu::weak]] int pintick_pin(const char* policy, int threads, int exclude_os_core) noexcept {
  using namespace pintick::control_detail;
  return run_guarded(
      __func__, [&] { return pin_locally(make_pin_request(policy, threads, exclude_os_core)); });
}

[[gnu::weak]] int pintick_pin_mpi(int comm, const char* policy, int threads,
                                  int exclude_os_core) noexcept {
  using namespace pintick::control_detail;
  return run_guarded(__func__, [&] {
    return require_package<Mpi>().pin(comm, make_pin_request(policy, threads, exclude_os_core));
  });
}

[[gnu::weak]] int pintick_audit() noexcept {
  using namespace pintick::control_detail;
  return run_guarded(__func__, print_audit_locally);
}

[[gnu::weak]] int pintick_audit_mpi(int comm) noexcept {
  using namespace pintick::control_detail;
  return run_guarded(__func__, [&] { return require_package<Mpi>().audit(comm); });
}
// NOLINTEND(misc-definitions-in-headers)
