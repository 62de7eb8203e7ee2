#pragma once

#include <cstddef>
#include <string>

#include "pintick/base/config.hpp"
#include "pintick/topology/job.hpp"

// How to launch so that every thread has a CPU of its own, within what the job has.
namespace pintick::rules_detail {

struct TeamSize {
  std::size_t threads;
  bool siblings;  // The threads need both hardware threads of a core.
};

// Fewer threads than `requested_threads` if the job has too few CPUs.
TeamSize fit_team_size(const topology_detail::HostView& host, std::size_t requested_threads);

bool is_placed_by_run(const topology_detail::HostView& host);

// How to have `pintick run` place the ranks with these options.
std::string format_run_advice(const topology_detail::HostView& host, const std::string& options);

// How a pool of processes keeps to `threads` in all. Empty if no rank has one.
std::string format_pool_advice(const topology_detail::HostView& host, std::size_t threads);

// `requested_threads` threads for each rank, or by default as many as the largest team has.
std::string format_launch_advice(const topology_detail::HostView& host,
                                 std::size_t requested_threads = 0);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/placement/advice.ipp"
#endif
