#pragma once

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/base/named.hpp"
#include "pintick/records/process.hpp"

// What bounds a process besides its threads' masks.
namespace pintick::os_detail {

// `first_thread` is the mask that the process's first thread has now.
void read_limits(Process& process, const Tags& variables, const CpuSet& first_thread);

}  // namespace pintick::os_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/cgroup/limits.ipp"
#endif
