#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "import/limits.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/catalogue/reading.hpp"
#include "pintick/rules/placement.hpp"

// Puts a listing through the placement rules, which must not take its gaps for facts.
namespace pintick::tools::read {

struct ListingFacts {
  std::string launcher;
  bool cores_known = true;   // It shows which CPUs the hosts have, and which share a core.
  bool owners_known = true;  // Each line says whose thread it is.
  std::set<std::string> sequential_hosts{};  // Their processes may have run one after another.
};

// The hosts with several processes, each of which ends its lines before the next begins. `places`
// are in the order of the lines. A host is left out if a process has too few CPUs even by itself.
inline std::set<std::string> find_sequential_hosts(const std::vector<ThreadPlace>& places) {
  struct Owned {
    std::set<int> cpus;
    std::size_t threads = 0;
  };
  struct Host {
    std::map<int, Owned> processes;
    std::size_t stretches = 0;
    int last = -1;
  };
  std::map<std::string, Host> hosts;
  for (const ThreadPlace& place : places) {
    Host& host = hosts[place.host];
    host.stretches += place.rank == host.last ? 0 : 1;
    host.last = place.rank;
    host.processes[place.rank].cpus.insert(place.cpus.begin(), place.cpus.end());
    ++host.processes[place.rank].threads;
  }
  std::set<std::string> found;
  for (const auto& [name, host] : hosts) {
    const bool fit = std::ranges::all_of(host.processes, [](const auto& process) {
      return process.second.threads <= process.second.cpus.size();
    });
    if (!name.empty() && fit && host.stretches > 1 && host.stretches == host.processes.size())
      found.insert(name);
  }
  return found;
}

struct ListedHost {
  std::set<int> used;
  std::set<int> ranks;
  std::set<std::string> masks;
  std::size_t threads = 0;
};

// One core has no more hardware threads than this, on the machines that most people use.
inline constexpr std::size_t max_cpus_per_core = 2;

// A listing that shows no machine leaves its size open. Unless the threads look unbound, the rules
// are told that it has room for all, so that they judge the masks alone.
inline CpuSet infer_host_cpus(const ListedHost& host) {
  std::vector<int> cpus(host.used.begin(), host.used.end());
  if (cpus.empty()) return {};
  const bool unbound = host.masks.size() == 1 && cpus.size() > max_cpus_per_core &&
                       static_cast<std::size_t>(cpus.back()) + 1 == cpus.size();
  while (!unbound && cpus.size() < host.threads) cpus.push_back(cpus.back() + 1);
  return CpuSet(std::move(cpus));
}

inline Findings diagnose_listing(const Report& listing, const ListingFacts& facts) {
  Report judged;
  std::map<std::string, ListedHost> hosts;
  std::set<int> ranks;
  for (const ThreadPlace& place : listing.placement) {
    if (place.cpus.empty()) continue;
    judged.placement.push_back(place);
    ListedHost& host = hosts[place.host];
    host.used.insert(place.cpus.begin(), place.cpus.end());
    host.ranks.insert(place.rank);
    host.masks.insert(place.cpus.str());
    check_limit(host.masks.size(), max_listed_masks, "different masks on one host");
    check_limit(++host.threads, max_listed_masks * 4, "threads on one host");
    ranks.insert(place.rank);
  }
  if (ranks.empty()) {
    return {catalogue::NotChecked::note("No rank is bound, so the listing shows no CPUs to check.",
                                        "Run pintick check the way this was launched.")};
  }
  if (facts.cores_known) judged.layouts = listing.layouts;
  const bool excerpt = static_cast<std::size_t>(*ranks.rbegin()) >= ranks.size();
  for (const auto& [name, host] : hosts) {
    for (const int rank : host.ranks) {
      Process process{rank, name};
      process.launcher = facts.launcher;
      if (!facts.cores_known && rank == *host.ranks.begin()) process.cpuset = infer_host_cpus(host);
      // With a rank unseen, no core is called idle.
      if (excerpt || !facts.cores_known)
        process.launched_here = static_cast<int>(host.ranks.size()) + 1;
      judged.processes.push_back(std::move(process));
    }
  }

  Findings found = diagnose_placement(judged);
  const auto unnamed = hosts.find("");
  for (Finding& finding : found) {
    if (excerpt || !facts.cores_known) {
      finding.advice =
          "give each rank as many CPUs as it has threads, as with `srun --cpus-per-task` or `mpirun"
          " --map-by slot:PE=`; `pintick check`, launched the same way, prints the exact line";
    }
    const auto is_sequential = [&](const std::string& host) {
      return facts.sequential_hosts.contains(host);
    };
    if (!facts.sequential_hosts.empty() && finding.id != catalogue::ThreadsStacked::id &&
        std::ranges::all_of(finding.hosts, is_sequential)) {
      finding.severity = Severity::note;
      finding.message +=
          "; but the listing gives no ranks, and if the processes ran one after another this is no "
          "fault";
    }
    if (unnamed == hosts.end()) continue;
    finding.hosts.clear();
    // Lines that name no process may be several hosts' in any order. Only if all are on one CPU is
    // every team stacked.
    const bool one_process = facts.owners_known
                                 ? ranks.size() == 1 || finding.id == catalogue::ThreadsStacked::id
                                 : unnamed->second.used.size() == 1;
    if (one_process) continue;
    finding.severity = Severity::note;
    finding.message += "; but the listing names no host, and on several hosts this may be no fault";
  }
  return found;
}

}  // namespace pintick::tools::read
