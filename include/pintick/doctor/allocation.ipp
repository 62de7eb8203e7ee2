#pragma once

#include <unistd.h>

#include <exception>
#include <utility>

#include "pintick/base/read_file.hpp"
#include "pintick/doctor/allocation.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::doctor_detail {

PINTICK_INLINE CpuSet unite_cpus(const Group& group, const CpuSet& local_cpus) {
  CpuSet all;
  for (const CpuSet& cpus : group.gather(local_cpus)) all = all | cpus;
  return group.broadcast(all);
}

PINTICK_INLINE Allocation::Allocation(const Group& group, const Network* group_network,
                                      const CpuSet& local_cpus,
                                      std::function<bool()> poll_interruption)
    : all(group.duplicate()),
      host(all->split_by_host()),
      leaders(all->select(host->rank() == 0)),
      network(group_network),
      is_interrupted(std::move(poll_interruption)) {
  if (is_leader()) host_names = leaders->gather(all->host_name());
  hosts = all->broadcast(static_cast<int>(host_names.size()));

  host_cpus = unite_cpus(*host, local_cpus);
  const std::string boot_id = base_detail::read_file("/proc/sys/kernel/random/boot_id");
  const auto hash = std::hash<std::string>{}(boot_id.empty() ? all->host_name() : boot_id);
  const auto machine = all->split(static_cast<int>(hash & 0x7FFFFFFF), 0);
  machine_pids = machine->broadcast(machine->gather(static_cast<int>(getpid())));
  // A host's turn is its leader's rank among the leaders of the machine.
  const auto machine_leaders = machine->select(is_leader());
  turn = host->broadcast(machine_leaders ? machine_leaders->rank() : 0);
  turns = 1 + static_cast<int>(all->reduce_max(turn));
  oversubscribed =
      all->is_true_on_any_rank(machine_pids.size() > unite_cpus(*machine, local_cpus).size());
}

PINTICK_INLINE void Allocation::run_on_each_host(const std::function<void()>& work) const {
  std::exception_ptr failure;
  for (int current = 0; current < turns; ++current) {
    if (current == turn) {
      host->barrier();
      try {
        if (!interrupted()) work();
      } catch (const std::exception&) {
        failure = std::current_exception();
      }
    }
    all->sleeping_barrier();
  }
  all->agree([&] {
    if (failure) std::rethrow_exception(failure);
  });
}

}  // namespace pintick::doctor_detail
PINTICK_DETAIL_END_UNTIMED
