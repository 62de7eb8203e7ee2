#pragma once

#include <concepts>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/placement/placement_policy.hpp"
#include "pintick/placement/restrictions.hpp"
#include "pintick/topology/machine.hpp"
#include "pintick/topology/plan.hpp"

namespace pintick::placement_detail {

Plan plan_host(const Machine& machine, const PolicyRef& policy, Threads threads, Ranks ranks);
Plan plan_host(const Machine& machine, const std::vector<CpuSet>& masks, const PolicyRef& policy,
               Threads threads);

}  // namespace pintick::placement_detail

namespace pintick {

// Plans one host and changes nothing: the ranks divide the machine's launch mask, and the policy
// places the threads of each. The plan's `rank` starts as 0. Throws Error if the threads do not
// fit, a restriction is invalid, or the policy picks a CPU that it was not given.
template <class Policy>
Plan plan(const Machine& machine, const Policy& policy, Threads threads = {}, Ranks ranks = {}) {
  return placement_detail::plan_host(machine, placement_detail::make_policy_ref(policy), threads,
                                     ranks);
}

// The same for ranks that were each started with a mask of their own.
template <class Policy>
Plan plan(const Machine& machine, const std::vector<CpuSet>& masks, const Policy& policy,
          Threads threads = {}) {
  return placement_detail::plan_host(machine, masks, placement_detail::make_policy_ref(policy),
                                     threads);
}

// The same with the counts in the other order.
template <class Policy>
Plan plan(const Machine& machine, const Policy& policy, Ranks ranks, Threads threads = {}) {
  return plan(machine, policy, threads, ranks);
}

// A bare count does not compile.
template <class... Arguments>
  requires(std::integral<Arguments> || ...)
Plan plan(const Machine& /*machine*/, const Arguments&... /*arguments*/) {
  (placement_detail::reject_bare_count<Arguments>(), ...);
  return {};
}

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/placement/plan.ipp"
#endif
