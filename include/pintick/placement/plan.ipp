#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/placement/divide.hpp"
#include "pintick/placement/near.hpp"
#include "pintick/placement/plan.hpp"
#include "pintick/placement/shares.hpp"
#include "pintick/placement/trade_offs.hpp"
#include "pintick/placement/wording.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::placement_detail {

inline void check_counts(long long ranks, long long threads) {
  if (ranks < 1 || threads < 0 || ranks * std::max(threads, 1LL) > max_cpus) {
    throw Error("cannot plan " + std::to_string(ranks) + " ranks of " + std::to_string(threads) +
                " threads; ask for 1 to " + std::to_string(max_cpus) + " threads on a host");
  }
}

// Plans one host.
class Planner {
 public:
  Planner(const Machine& machine, const std::vector<RankGroup>& launched,
          const Restrictions* restrictions, Threads threads)
      : machine_(machine),
        restrictions_(restrictions ? *restrictions : Restrictions{}),
        wording_(wording_for(restrictions_.caller)) {
    check_counts(static_cast<long long>(count_ranks(launched)), threads.count);
    if (machine.cpus.empty()) throw Error("the machine has no CPUs; load it with this_machine()");
    threads_ = static_cast<std::size_t>(threads.count);
    groups_ = restrict_groups(machine, launched, restrictions_);
    plan_.layout = machine.layout();
  }

  Plan make_plan(const PolicyRef& given) {
    const PolicyRef policy = given.named ? resolve_policy(*given.named) : given;
    if (policy.list) {
      place_list(*policy.list);
    } else {
      place_shares(policy);
    }
    if (policy.kmp) report_skipped_cpus(*policy.kmp);
    if (restrictions_.near != Near::nothing)
      assign_devices(machine_, groups_, restrictions_, plan_);
    return std::move(plan_);
  }

 private:
  // The built-in policies have no state, so the reference may point to a static one.
  static PolicyRef resolve_policy(const NamedPolicy& named) {
    return named.visit([]<class Policy>(const Policy& policy) {
      if constexpr (std::is_empty_v<Policy>) {
        static constexpr Policy stateless{};
        return make_policy_ref(stateless);
      } else {
        return make_policy_ref(policy);
      }
    });
  }

  void place_shares(const PolicyRef& policy) {
    int rank = 0;
    for (const Cpus& share : make_shares({threads_, policy.is_spreading || threads_ == 0})) {
      const std::size_t threads = threads_ > 0 ? threads_ : share.size();
      const std::vector<CpuSet> places =
          policy.place(policy.policy, share, static_cast<int>(threads));
      if (places.size() != threads) {
        throw Error("the policy placed " + text::count(places.size(), "thread") + ", not " +
                    std::to_string(threads) + "; return one entry for each");
      }
      add_rank(rank++, places, ids_of(share));
    }
  }

  void report_skipped_cpus(const Kmp& policy) {
    const CpuSet skipped = policy.named_cpus() - all_cpus(groups_);
    if (skipped.empty()) return;
    plan_.findings.push_back(catalogue::ConflictingSettings::warning(
        "the proclist names CPU " + skipped.str() +
            ", which is not available and is skipped, as Intel's runtime does",
        "name CPUs from " + all_cpus(groups_).str()));
  }

  void place_list(const List& list) {
    const std::vector<const CpuSet*> masks = mask_of_each_rank(groups_);
    if (list.cpus.empty()) throw Error("the list names no CPU; write it like list:3,1,8-11");
    check_available(CpuSet(list.cpus), all_cpus(groups_));
    const std::size_t threads =
        threads_ > 0 ? threads_ : std::max<std::size_t>(list.cpus.size() / masks.size(), 1);
    std::vector<int> used;
    for (std::size_t i = 0; i < threads * masks.size(); ++i) {
      used.push_back(list.cpus[i % list.cpus.size()]);
    }
    if (CpuSet(used).size() < used.size() && !restrictions_.oversubscribe) {
      throw Error(text::count(used.size(), "thread") + " are more than the " +
                  text::count(CpuSet(used).size(), "different CPU") +
                  " that the list gives them; list more, or " + wording_.fewer +
                  wording_.oversubscribe);
    }
    const int* next = used.data();
    for (std::size_t rank = 0; rank < masks.size(); ++rank, next += threads) {
      add_rank(static_cast<int>(rank), as_places(std::vector<int>(next, next + threads)),
               *masks[rank]);
    }
  }

  std::vector<Cpus> make_shares(Team team) {
    std::string shortage;
    const std::vector<Cpus> plain =
        share_out(machine_, groups_, team, restrictions_.oversubscribe, shortage);
    if (plain.empty()) {
      throw Error(shortage + "; " + wording_.fewer + wording_.oversubscribe +
                  widening_hint(machine_, machine_.allowed));
    }
    std::vector<Cpus> shares;
    if (restrictions_.near != Near::nothing)
      shares = share_out_near(machine_, groups_, team, restrictions_, plain);
    if (shares.empty()) shares = plain;
    if (!team.spread) return shares;
    note_unused_cores(shares, plain, threads_, wording_, plan_.findings);
    note_uneven_shares(machine_, groups_, shares, threads_, wording_, plan_.findings);
    return shares;
  }

  void check_available(const CpuSet& cpus, const CpuSet& available) const {
    if (cpus.empty()) throw Error("the policy gave a thread no CPU; give each at least one");
    if (available.contains(cpus)) return;
    throw Error("CPU " + (cpus - available).str() +
                " is outside the mask or excluded; choose from " + available.str() +
                widening_hint(machine_, available));
  }

  void add_rank(int rank, const std::vector<CpuSet>& places, const CpuSet& available) {
    for (const CpuSet& cpus : places) mask_entry_count_ += cpus.size();
    if (mask_entry_count_ > max_mask_entry_count) {
      throw Error(
          "the threads' masks name more than 4 million CPUs in all; ask for fewer threads or a "
          "finer granularity");
    }
    int thread = 0;
    for (const CpuSet& cpus : places) {
      check_available(cpus, available);
      plan_.placement.push_back({rank, thread++, machine_.host, cpus});
    }
  }

  // Bounds the plan's memory.
  static constexpr std::size_t max_mask_entry_count = std::size_t{1} << 22;

  const Machine& machine_;
  const Restrictions restrictions_;
  const Wording& wording_;
  std::size_t threads_ = 0;
  std::size_t mask_entry_count_ = 0;
  std::vector<RankGroup> groups_;
  Plan plan_;
};

PINTICK_INLINE Plan plan_host(const Machine& machine, const PolicyRef& policy, Threads threads,
                              Ranks ranks) {
  check_counts(ranks.count, threads.count);
  RankGroup group{machine.allowed};
  for (int rank = 0; rank < ranks.count; ++rank)
    group.ranks.push_back(static_cast<std::size_t>(rank));
  return Planner(machine, {group}, policy.restrictions, threads).make_plan(policy);
}

PINTICK_INLINE Plan plan_host(const Machine& machine, const std::vector<CpuSet>& masks,
                              const PolicyRef& policy, Threads threads) {
  std::vector<RankGroup> groups;
  for (std::size_t rank = 0; rank < masks.size(); ++rank) add_to_group(groups, masks[rank], rank);
  return Planner(machine, groups, policy.restrictions, threads).make_plan(policy);
}

}  // namespace pintick::placement_detail
PINTICK_DETAIL_END_UNTIMED
