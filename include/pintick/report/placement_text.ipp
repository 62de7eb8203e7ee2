#pragma once

#include <cstddef>
#include <vector>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/table.hpp"
#include "pintick/base/text.hpp"
#include "pintick/records/process.hpp"
#include "pintick/records/thread_place.hpp"
#include "pintick/report/cpu_map.hpp"
#include "pintick/report/placement_text.hpp"
#include "pintick/topology/job.hpp"
#include "pintick/topology/levels.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

// Equal for hosts whose maps differ only in the rank numbers.
inline std::string make_host_key(const topology_detail::HostView& host) {
  std::string pattern = text::format("%p", static_cast<const void*>(host.layout));
  std::vector<std::string> gpus;
  for (const topology_detail::RankView& rank : host.ranks) {
    pattern += '/' + rank.first->nic.value_or("");
    for (const ThreadPlace* thread : rank.working) pattern += ' ' + thread->cpus.str();
    gpus.push_back(rank.first->gpu.value_or(""));
  }
  return pattern + '/' + std::to_string(topology_detail::group_equal(gpus).size());
}

inline std::string format_host_heading(const topology_detail::HostView& host,
                                       const std::vector<std::string>& names) {
  std::string out = host.name.empty() ? "machine" : topology_detail::some_of(names);
  out += names.size() > 1 ? " (alike; the first is shown): " : ": ";
  out += text::count(host.ranks.size(), "rank") + ", " + text::count(host.threads, "thread");
  if (host.layout && host.cpus.front().package >= 0) {
    out +=
        " on " +
        text::count(topology_detail::domains_of(host.cpus, topology_detail::Level::package).size(),
                    "package") +
        ", " + text::count(topology_detail::count_cores(host.cpus), "core") + ", " +
        text::count(host.cpus.size(), "CPU");
  }
  return text::wrap(out, "  ", 80);
}

inline std::string truncate_list(const std::string& list, std::size_t max_length) {
  if (list.size() <= max_length) return list;
  return list.substr(0, list.rfind(',', max_length - 4)) + ",...";
}

inline std::string placement_table(const std::vector<const topology_detail::HostView*>& hosts) {
  bool gpus = false;
  bool nics = false;
  for (const topology_detail::HostView* host : hosts) {
    for (const topology_detail::RankView& rank : host->ranks) {
      gpus = gpus || rank.first->gpu || !rank.process->gpus.empty();
      nics = nics || rank.first->nic;
    }
  }
  std::vector<std::string> header = {"rank", "host", "threads", "CPUs", "NUMA"};
  if (gpus) header.push_back("GPU");
  if (nics) header.push_back("NIC");
  text::Table table(header, header.size());
  for (const topology_detail::HostView* host : hosts) {
    for (const topology_detail::RankView& rank : host->ranks) {
      const CpuSet nodes = topology_detail::domains_of(topology_detail::only(host->cpus, rank.cpus),
                                                       topology_detail::Level::numa) -
                           CpuSet{-1};
      std::vector<std::string> row = {
          std::to_string(rank.id()), host->name.empty() ? "-" : host->name,
          std::to_string(rank.working.size()) +
              (rank.idle > 0 ? " (+" + std::to_string(rank.idle) + " idle)" : ""),
          truncate_list(rank.cpus.str(), gpus || nics ? 28 : 40),
          nodes.empty() ? "-" : truncate_list(nodes.str(), 12)};
      const std::size_t visible = rank.process->gpus.size();
      if (gpus)
        row.push_back(
            rank.first->gpu.value_or(visible > 0 ? "any of " + std::to_string(visible) : "-"));
      if (nics) row.push_back(rank.first->nic.value_or("-"));
      table.add(row);
    }
  }
  return table.str();
}

// "16 ranks use 16 distinct GPUs". An address tells GPUs apart only within a host.
inline std::string format_gpu_summary(const std::vector<topology_detail::HostView>& hosts) {
  std::vector<std::string> gpus;
  std::size_t ranks = 0;
  bool use_known = true;
  for (const topology_detail::HostView& host : hosts) {
    for (const topology_detail::RankView& rank : host.ranks) {
      const Gpu* own = rank.process->gpu();
      if (rank.process->gpus.empty()) continue;
      ++ranks;
      use_known = use_known && own && own->in_use;
      for (const Gpu& gpu : rank.process->gpus) {
        if (!own || own == &gpu) gpus.push_back(host.name + ' ' + gpu.id());
      }
    }
  }
  if (ranks == 0) return "";
  return text::count(ranks, "rank") + (use_known ? " use" : " see") + (ranks == 1 ? "s " : " ") +
         text::count(topology_detail::group_equal(gpus).size(), "distinct GPU") +
         (use_known ? "\n" : "; only visibility is known, not use\n");
}

PINTICK_INLINE std::string format_placement(const Report& report, bool colour) {
  // Without a layout there is no map, and a single measurement needs no table.
  if (report.layouts.empty() && report.processes.empty()) return "";
  constexpr std::size_t max_map_count = 8;
  constexpr std::size_t max_row_count = 64;
  const std::vector<topology_detail::HostView> hosts =
      topology_detail::hosts_of(report.placement, report.layouts, report.processes);
  std::vector<std::string> patterns;
  std::size_t ranks = 0;
  for (const topology_detail::HostView& host : hosts) {
    patterns.push_back(make_host_key(host));
    ranks += host.ranks.size();
  }

  std::string out;
  std::vector<const topology_detail::HostView*> listed;
  for (const auto& equivalent_hosts : topology_detail::group_equal(patterns)) {
    if (listed.size() == max_map_count) break;
    std::vector<std::string> names;
    for (const std::size_t index : equivalent_hosts) names.push_back(hosts[index].name);
    const topology_detail::HostView& host = hosts[equivalent_hosts.front()];
    listed.push_back(&host);
    if (host.layout) out += format_host_heading(host, names) + CpuMap(host, colour).str() + '\n';
  }
  if (ranks <= max_row_count) {
    listed.clear();
    for (const topology_detail::HostView& host : hosts) listed.push_back(&host);
  }
  if (listed.empty()) return "";
  out += placement_table(listed);
  if (listed.size() < hosts.size()) {
    out += "and " + text::count(hosts.size() - listed.size(), "more host") +
           "; JSON and CSV list every thread\n";
  }
  return out + format_gpu_summary(hosts);
}

}  // namespace pintick::report_detail
PINTICK_DETAIL_END_UNTIMED
