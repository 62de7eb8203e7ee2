#pragma once

#include <optional>
#include <string>
#include <utility>

#include "pintick/base/cpu_set.hpp"

namespace pintick {

// How many threads each rank gets. 0 means one for each CPU of the rank's share.
struct Threads {
  int count = 0;
};

// How many ranks to plan for on the host.
struct Ranks {
  int count = 1;
};

// The kind of device that `near` puts ranks beside.
enum class Near { nothing, gpu, nic };

// Whose words a plan's errors and notes use.
enum class Caller { cpp, command_line, c_or_fortran };

// What narrows the CPUs before a policy sees them, in the order applied.
struct Restrictions {
  std::optional<CpuSet> cpus{};  // Must lie inside the launch mask.
  std::string subset{};          // In KMP_HW_SUBSET's syntax.
  CpuSet os_cpus{};              // The cores that hold these are left out.
  Near near = Near::nothing;
  bool oversubscribe = false;
  Caller caller = Caller::cpp;
};

// A policy together with its restrictions. `plan` takes it in place of a policy.
template <class Policy>
struct Restricted {
  Policy policy;
  Restrictions restrictions{};
};

namespace placement_detail {

template <class Policy>
Restricted<Policy> restricted(Policy policy) {
  return {std::move(policy)};
}
template <class Policy>
Restricted<Policy> restricted(Restricted<Policy> policy) {
  return policy;
}

}  // namespace placement_detail

// Each of these wraps a policy in a Restricted. They nest in any order and check nothing: `plan`
// throws Error if a restriction is invalid or leaves too few CPUs.

// Leaves out the whole cores that hold `os_cpus`.
template <class Policy>
auto exclude_os_core(Policy policy, const CpuSet& os_cpus = {0}) {
  auto wrapped = placement_detail::restricted(std::move(policy));
  wrapped.restrictions.os_cpus = os_cpus;
  return wrapped;
}

// Uses only `cpus`, which must be inside the launch mask.
template <class Policy>
auto within(Policy policy, const CpuSet& cpus) {
  auto wrapped = placement_detail::restricted(std::move(policy));
  wrapped.restrictions.cpus = cpus;
  return wrapped;
}

// Uses only the CPUs that a KMP_HW_SUBSET string, such as "1s,4c@2,1t", selects.
template <class Policy>
auto subset(Policy policy, const std::string& hw_subset) {
  auto wrapped = placement_detail::restricted(std::move(policy));
  wrapped.restrictions.subset = hw_subset;
  return wrapped;
}

// Puts each rank beside a GPU or a network adapter. Needs a machine loaded with Devices::find.
template <class Policy>
auto near(Policy policy, Near device) {
  auto wrapped = placement_detail::restricted(std::move(policy));
  wrapped.restrictions.near = device;
  return wrapped;
}

// Allows more threads than CPUs.
template <class Policy>
auto oversubscribe(Policy policy) {
  auto wrapped = placement_detail::restricted(std::move(policy));
  wrapped.restrictions.oversubscribe = true;
  return wrapped;
}

}  // namespace pintick
