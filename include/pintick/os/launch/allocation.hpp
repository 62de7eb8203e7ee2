#pragma once

#include "pintick/base/config.hpp"
#include "pintick/base/named.hpp"

// How much of a host the batch system gave the job. Each count is 0 where it is unknown.
namespace pintick::os_detail {

int get_allocated_cpu_count(const Tags& variables);

int get_allocated_gpu_count(const Tags& variables);

}  // namespace pintick::os_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/launch/allocation.ipp"
#endif
