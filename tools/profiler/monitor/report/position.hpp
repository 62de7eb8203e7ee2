#pragma once

#include "monitor/process/followed_process.hpp"
#include "pintick/records/call_stacks.hpp"

namespace pintick::profiler {

// Where the thread that started MPI, or else the first thread, was at the last scan. `state` is the
// process's last state while it lived.
records_detail::RankPosition find_position(FollowedProcess& process, char state, int rank,
                                           const region_detail::TickScale& now);

}  // namespace pintick::profiler
