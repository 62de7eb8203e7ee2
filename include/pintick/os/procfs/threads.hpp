#pragma once

#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/thread_place.hpp"

// Classifies a process's threads as workers or helpers. A CpuSet serves here as a set of task ids.
namespace pintick::os_detail {

// A worker uses at least this share of the busiest thread's CPU time.
inline constexpr double worker_share = 0.1;

// Every thread of a process: first the team, then the other busy ones, then the idle.
std::vector<ThreadPlace> threads_of(const std::string& process_directory,
                                    const std::vector<int>& team);

}  // namespace pintick::os_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/procfs/threads.ipp"
#endif
