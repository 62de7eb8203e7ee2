#pragma once

#include "pintick/base/config.hpp"
#include "pintick/rules/placement/host_queries.hpp"
#include "pintick/topology/job.hpp"

namespace pintick::rules_detail {

OptionalFinding diagnose_conflicting_settings(const topology_detail::HostView& host);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/placement/conflicting_settings.ipp"
#endif
