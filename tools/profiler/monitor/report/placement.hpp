#pragma once

#include <vector>

#include "monitor/process/followed_process.hpp"
#include "pintick/records/thread_place.hpp"

namespace pintick::profiler {

// The process's present threads, the working ones first. Each has the mask in which it spent most
// of its CPU time in the main phase, since a pin may end before the run does.
std::vector<ThreadPlace> list_thread_places(const FollowedProcess& process);

}  // namespace pintick::profiler
