#pragma once

// Defines the calls of region.h that need a package: pinning, the audit and the report of all
// ranks.
//
// A program may hold several copies of this file, each with other opt-ins, and the linker keeps any
// one copy's entry points. So those never call a package directly:
//
//   with_*.hpp        each fills in a struct of packages.hpp, and registers it at load time
//   package_list.hpp  the registrations, which all copies share
//   entry_points.hpp  the C functions, which use whatever is registered

#include "pintick/control/entry_points.hpp"

#ifdef PINTICK_WITH_HWLOC
#include "pintick/control/with_hwloc.hpp"
#endif
#ifdef PINTICK_WITH_OPENMP
#include "pintick/control/with_openmp.hpp"
#endif
#ifdef PINTICK_WITH_MPI
#include "pintick/control/with_mpi.hpp"
#endif
