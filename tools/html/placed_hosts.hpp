#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "html/host_names.hpp"
#include "pintick/records/report.hpp"

// The placement records, regrouped for the CPU map.
namespace pintick::tools::html {

struct PlacedRank {
  std::size_t order = 0;  // On its host's map.
  std::vector<const ThreadPlace*> threads{};
  CpuSet cpus{};
  const Process* process = nullptr;
  std::string gpu{};  // Its UUID or address.
  std::string pci{};  // The address of that GPU, if it is known.
};

struct PlacedHost {
  std::string name;
  const Layout* layout = nullptr;
  std::map<int, PlacedRank> ranks{};
};

inline void finish_rank(PlacedRank& rank) {
  std::vector<int> ids;
  const CpuSet* previous = nullptr;
  for (const ThreadPlace* thread : rank.threads) {
    if (!previous || *previous != thread->cpus)
      ids.insert(ids.end(), thread->cpus.begin(), thread->cpus.end());
    previous = &thread->cpus;
  }
  rank.cpus = CpuSet(ids);
  rank.gpu = rank.threads[0]->gpu.value_or("");
  rank.pci = rank.gpu;
  if (!rank.process) return;
  for (const Gpu& gpu : rank.process->gpus) {
    if (gpu.id() == rank.gpu && !gpu.pci.empty()) rank.pci = gpu.pci;
  }
}

inline void order_ranks(PlacedHost& host) {
  std::map<int, int> get_core;
  if (host.layout) {
    for (const Cpu& cpu : host.layout->cpus) get_core[cpu.id] = cpu.core;
  }
  std::multimap<int, PlacedRank*> by_core;
  for (auto& entry : host.ranks) {
    const int first = entry.second.cpus.empty() ? 0 : entry.second.cpus.front();
    by_core.emplace(host.layout ? get_core[first] : first, &entry.second);
  }
  std::size_t order = 0;
  for (const auto& entry : by_core) entry.second->order = order++;
}

// In the order of their first threads. Sleeping helper threads are left out.
inline std::vector<PlacedHost> group_placed_hosts(const Report& report) {
  std::vector<PlacedHost> hosts;
  std::map<std::string, std::size_t> places;
  for (const ThreadPlace& thread : report.placement) {
    if (thread.idle) continue;
    const auto [place, added] = places.try_emplace(thread.host, hosts.size());
    if (added) hosts.push_back({thread.host});
    hosts[place->second].ranks[thread.rank].threads.push_back(&thread);
  }
  for (const Layout& layout : report.layouts) {
    for (const std::string& name : layout.hosts) {
      if (places.contains(name) && !layout.cpus.empty()) hosts[places[name]].layout = &layout;
    }
  }
  std::map<int, const Process*> processes;
  for (const Process& process : report.processes) processes[process.rank] = &process;
  for (PlacedHost& host : hosts) {
    for (auto& [id, rank] : host.ranks) {
      rank.process = processes[id];
      finish_rank(rank);
    }
    order_ranks(host);
  }
  return hosts;
}

struct AllowedCpus {
  CpuSet known;
  CpuSet possible;  // More, if the batch system gave the job more CPUs than its ranks show.
};

// Without a control group the cpuset is the whole host, so the batch system's share narrows it.
inline AllowedCpus find_allowed_cpus(const PlacedHost& host, const CpuSet& all) {
  const CpuSet cpuset = host.layout && !host.layout->cpuset.empty() ? host.layout->cpuset : all;
  CpuSet job;
  CpuSet launched;
  int count = 0;
  for (const auto& entry : host.ranks) {
    const Process* process = entry.second.process;
    if (!process) continue;
    job = job | process->job_mask;
    launched = launched | process->launch_mask;
    count = std::max(count, process->job_cpus);
  }
  if (static_cast<std::size_t>(count) >= cpuset.size() || (job.empty() && count == 0))
    return {cpuset, cpuset};
  const CpuSet known = cpuset & (job.empty() ? launched : job);
  return {known, known.size() < static_cast<std::size_t>(count) ? cpuset : known};
}

struct CpuUse {
  const ThreadPlace* owner = nullptr;  // Of the threads that may run here, one with least choice.
  std::size_t may_run = 0;
  std::size_t taken = 0;
  bool shared = false;  // Another rank has as much claim to it.
  bool crowded = false;
};

// Each thread takes the emptiest of its CPUs, those with least choice first. A thread that finds
// none empty crowds them all.
inline std::map<int, CpuUse> count_cpu_uses(const PlacedHost& host) {
  std::multimap<std::size_t, const ThreadPlace*> by_choice;
  for (const auto& entry : host.ranks) {
    for (const ThreadPlace* thread : entry.second.threads)
      by_choice.emplace(thread->cpus.size(), thread);
  }
  std::map<int, CpuUse> uses;
  for (const auto& [choice, thread] : by_choice) {
    CpuUse* emptiest = nullptr;
    for (const int cpu : thread->cpus) {
      CpuUse& use = uses[cpu];
      if (!use.owner) use.owner = thread;
      use.shared =
          use.shared || (use.owner->rank != thread->rank && use.owner->cpus.size() == choice);
      ++use.may_run;
      if (!emptiest || use.taken < emptiest->taken) emptiest = &use;
    }
    if (!emptiest || ++emptiest->taken == 1) continue;
    for (const int cpu : thread->cpus) uses[cpu].crowded = true;
  }
  return uses;
}

}  // namespace pintick::tools::html
