#pragma once

#include <concepts>
#include <type_traits>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/placement/kmp.hpp"
#include "pintick/placement/named_policy.hpp"
#include "pintick/placement/policies.hpp"
#include "pintick/placement/restrictions.hpp"
#include "pintick/records/layout.hpp"

namespace pintick::placement_detail {

template <class Policy>
concept PlacesThreads = requires(const Policy& policy, const std::vector<Cpu>& cpus, int threads) {
  as_places(policy.place(cpus, threads));
};

template <class Policy>
struct Unrestricted : std::type_identity<Policy> {};
template <class Policy>
struct Unrestricted<Restricted<Policy>> : std::type_identity<Policy> {};

template <class Policy>
concept UnrestrictedPolicy =
    PlacesThreads<Policy> || std::same_as<Policy, List> || std::same_as<Policy, NamedPolicy>;

}  // namespace pintick::placement_detail

namespace pintick {

// A type with `place(cpus, threads) const` that returns a CPU number or a CpuSet for each thread;
// or a List, a NamedPolicy, or any of those with restrictions.
template <class Policy>
concept PlacementPolicy =
    placement_detail::UnrestrictedPolicy<typename placement_detail::Unrestricted<Policy>::type>;

}  // namespace pintick

namespace pintick::placement_detail {

// A placement policy without its type, so that the planner is compiled once. It refers to the
// policy, which must outlive it. Exactly one of `place`, `list` and `named` is set.
struct PolicyRef {
  const void* policy = nullptr;
  std::vector<CpuSet> (*place)(const void* policy, const std::vector<Cpu>& cpus,
                               int threads) = nullptr;
  const List* list = nullptr;
  const NamedPolicy* named = nullptr;
  const Kmp* kmp = nullptr;                    // In addition to `place`.
  bool is_spreading = false;                   // A rank's share should be as wide as possible.
  const Restrictions* restrictions = nullptr;  // Null if there are none.

  bool needs_devices() const { return restrictions && restrictions->near != Near::nothing; }
};

template <class Policy>
PolicyRef make_policy_ref(const Policy& policy) {
  static_assert(PlacementPolicy<Policy>,
                "a placement policy needs place(const std::vector<pintick::Cpu>&, int threads) "
                "const that returns std::vector<int> or std::vector<pintick::CpuSet>");
  PolicyRef ref;
  if constexpr (std::same_as<Policy, List>) {
    ref.list = &policy;
  } else if constexpr (std::same_as<Policy, NamedPolicy>) {
    ref.named = &policy;
  } else if constexpr (PlacesThreads<Policy>) {
    ref.policy = &policy;
    ref.place = [](const void* erased, const std::vector<Cpu>& cpus, int threads) {
      return as_places(static_cast<const Policy*>(erased)->place(cpus, threads));
    };
    ref.is_spreading = std::same_as<Policy, Balanced> || std::same_as<Policy, Scatter>;
    if constexpr (std::same_as<Policy, Kmp>) ref.kmp = &policy;
  }
  return ref;
}

template <class Policy>
PolicyRef make_policy_ref(const Restricted<Policy>& restricted) {
  PolicyRef ref = make_policy_ref(restricted.policy);
  ref.restrictions = &restricted.restrictions;
  return ref;
}

// The body of each overload that takes a bare number, which could count threads or ranks.
template <class Number>
void reject_bare_count() {
  static_assert(!std::is_arithmetic_v<Number>,
                "say what the number counts, as in pintick::Threads{n}");
}

}  // namespace pintick::placement_detail
