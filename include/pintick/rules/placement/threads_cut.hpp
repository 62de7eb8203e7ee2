#pragma once

#include "pintick/base/config.hpp"
#include "pintick/rules/placement/host_queries.hpp"
#include "pintick/topology/job.hpp"

// OpenBLAS and MKL start no more threads than their mask has CPUs, whatever they are asked for.
// No thread then shares a CPU, so the masks alone look healthy.
namespace pintick::rules_detail {

OptionalFinding diagnose_threads_cut(const topology_detail::HostView& host);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/placement/threads_cut.ipp"
#endif
