#pragma once

#include <string>
#include <vector>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/error.hpp"
#include "pintick/control/package_list.hpp"
#include "pintick/placement/restrictions.hpp"
#include "pintick/topology/machine.hpp"
#include "pintick/topology/plan.hpp"

// What each package does for the calls of region.h, without the package's own types.
namespace pintick::control_detail {

// The arguments of pintick_pin.
struct PinRequest {
  const char* policy;
  Threads threads;
  bool exclude_os_core;
};

struct Hwloc {
  [[gnu::visibility("default")]] static inline Registration<Hwloc>* registrations = nullptr;
  static constexpr const char* name = "hwloc";
  static constexpr const char* macro = "PINTICK_WITH_HWLOC";
  Machine (*this_machine)(bool find_devices);
  void (*check_policy)(const PinRequest& request);  // Throws Error for an unknown one.
  // For the ranks of one host, given the launch mask of each.
  Plan (*plan)(const Machine& machine, const std::vector<CpuSet>& masks, const PinRequest& request);
};

struct OpenMp {
  [[gnu::visibility("default")]] static inline Registration<OpenMp>* registrations = nullptr;
  void (*pin_team)(const Plan& plan);
  std::vector<int> (*team_tasks)();
};

// These take MPI_Comm_c2f(comm), and return the status of the call.
struct Mpi {
  [[gnu::visibility("default")]] static inline Registration<Mpi>* registrations = nullptr;
  static constexpr const char* name = "mpi";
  static constexpr const char* macro = "PINTICK_WITH_MPI";
  int (*report)(int comm);
  int (*audit)(int comm);
  int (*pin)(int comm, const PinRequest& request);
};

// Throws Error, with the remedy, if no file was compiled with the package.
template <class Package>
const Package& require_package() {
  if (const Package* package = find_package<Package>()) return *package;
  throw Error(std::string("pintick was compiled without the package for this call; define ") +
              Package::macro +
              " beside PINTICK_IMPLEMENTATION, or link pintick::regions and pintick::" +
              Package::name + " (pintick-" + Package::name + " in pkg-config)");
}

}  // namespace pintick::control_detail
