#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/doctor/network.hpp"
#include "pintick/group/group.hpp"

namespace pintick::doctor_detail {

using group_detail::Group;

// The union of all ranks' CPUs, on every rank.
CpuSet unite_cpus(const Group& group, const CpuSet& local_cpus);

// How the ranks of a job are grouped. Making one is collective.
struct Allocation {
  std::unique_ptr<Group> all;
  std::unique_ptr<Group> host;
  std::unique_ptr<Group> leaders;       // One rank a host; null on the others.
  const Network* network;               // May be null if there is only one rank.
  std::vector<std::string> host_names;  // On rank 0.
  int hosts = 0;
  CpuSet host_cpus;

  // Containers make several hosts of one machine. Those must take turns on its CPUs, and must not
  // mistake each other for foreign load.
  int turn = 0;
  int turns = 1;
  std::vector<int> machine_pids;
  bool oversubscribed = false;  // Some machine has more ranks than CPUs.

  std::function<bool()> is_interrupted;  // Empty on all ranks or on none.

  Allocation(const Group& group, const Network* group_network, const CpuSet& local_cpus,
             std::function<bool()> poll_interruption);

  bool is_leader() const { return leaders != nullptr; }
  bool is_root() const { return all->rank() == 0; }

  // On this rank. Work that does not communicate may end early on it.
  bool interrupted() const { return is_interrupted && is_interrupted(); }
  // Whether any rank of `group` was interrupted. If so, what was just measured may have been cut
  // short and must not be judged. Collective.
  bool should_stop(const Group& group) const {
    return is_interrupted && group.is_true_on_any_rank(interrupted());
  }
  bool should_stop() const { return should_stop(*all); }

  // Runs `work`, which does not communicate, on all ranks of a host at once, unless interrupted.
  void run_on_each_host(const std::function<void()>& work) const;
};

}  // namespace pintick::doctor_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/doctor/allocation.ipp"
#endif
