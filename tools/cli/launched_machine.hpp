#pragma once

#include "pintick/base/cpu_set.hpp"
#include "pintick/placement/restrictions.hpp"
#include "pintick/topology/machine.hpp"

namespace pintick::cli {

// The mask that the process had before any library could narrow it.
CpuSet launched_cpus();
// this_machine, with that mask.
Machine launched_machine(Near near);

}  // namespace pintick::cli
