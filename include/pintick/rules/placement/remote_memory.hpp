#pragma once

#include "pintick/base/config.hpp"
#include "pintick/rules/placement/host_queries.hpp"
#include "pintick/topology/job.hpp"

namespace pintick::rules_detail {

// Much of a rank's memory is on other nodes than its threads. A node without CPUs, such as one of
// high-bandwidth memory, is not known to be far.
OptionalFinding diagnose_remote_memory(const topology_detail::HostView& host);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/placement/remote_memory.ipp"
#endif
