#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "html/cpu_map.hpp"
#include "pintick/base/text.hpp"
#include "pintick/catalogue/placement.hpp"
#include "support/format.hpp"

// A CPU map for each kind of host, and a table of the ranks.
namespace pintick::tools::html {

inline Marks find_placement_marks(const Figures& figures) {
  using namespace catalogue;
  return figures.find_by_id(
      {ThreadsStacked::id, RanksOverlap::id, Oversubscribed::id, SmtShared::id, NumaSpanning::id,
       MixedCoreKinds::id, LeftMask::id, ThreadsCut::id, RemoteMemory::id, GpuShared::id,
       GpuFar::id, NicFar::id, UnevenShares::id, UnusedCores::id},
      figures.report.about.placement_file);
}

// The same for hosts whose maps differ only in the numbers of the ranks.
inline std::string make_pattern_key(const PlacedHost& host, const Marks& marks) {
  std::string pattern = tools::format("{}", static_cast<const void*>(host.layout));
  for (const std::size_t mark : marks) pattern += '#' + std::to_string(mark);
  for (const auto& entry : host.ranks) {
    pattern += '/' + entry.second.pci + entry.second.threads[0]->nic.value_or("");
    for (const ThreadPlace* thread : entry.second.threads) pattern += ' ' + thread->cpus.str();
  }
  return pattern;
}

inline std::string render_rank_table(Figures& figures, const std::vector<PlacedHost>& hosts,
                                     const Names& names) {
  constexpr std::size_t open_rows = 32;
  constexpr std::size_t max_rows = 4096;
  std::set<std::string> gpus;
  bool uuids = false;
  std::size_t with_gpu = 0;
  std::size_t count = 0;
  for (const PlacedHost& host : hosts) {
    for (const auto& entry : host.ranks) {
      ++count;
      if (entry.second.gpu.empty()) continue;
      ++with_gpu;
      uuids = uuids || entry.second.gpu != entry.second.pci;
      // An address tells GPUs apart only within a host.
      gpus.insert(host.name + ' ' + entry.second.gpu);
    }
  }
  if (count < 2 && gpus.empty()) return "";
  std::string rows;
  std::size_t shown = 0;
  for (std::size_t i = 0; i < hosts.size(); ++i) {
    for (const auto& [id, rank] : hosts[i].ranks) {
      if (shown == max_rows) break;
      ++shown;
      rows += table_row(
          render_element("td", "", render_rank_swatch(rank) + std::to_string(id)) +
          render_text_cells(
              "td", {names[i].empty() ? "-" : names[i], std::to_string(rank.threads.size())}) +
          render_with_class("td", "long", rank.cpus.str()) +
          (gpus.empty() ? "" : render_text_element("td", rank.gpu.empty() ? "-" : rank.gpu)));
    }
  }
  const std::string content = table(render_text_cells("th", {"rank", "host", "threads", "CPUs"}) +
                                        (gpus.empty() ? "" : render_text_element("th", "GPU")),
                                    rows) +
                              render_omitted_count(count - shown, "more rank");
  return figures.figure(
      gpus.empty()
          ? "The CPUs of each rank"
          : text::count(with_gpu, "rank") + " on " + text::count(gpus.size(), "distinct GPU"),
      count > open_rows ? render_collapsed(text::count(count, "rank"), content) : content,
      figures.find_by_id({catalogue::GpuShared::id}, figures.report.about.placement_file), uuids);
}

inline std::string render_placement_figures(Figures& figures) {
  constexpr std::size_t max_maps = 8;
  constexpr std::size_t max_names = 16;
  const std::vector<PlacedHost> hosts = group_placed_hosts(figures.report);
  Names names;
  for (const PlacedHost& host : hosts) names.push_back(host.name);
  names = remove_domain(names);

  // A plan's findings name no host.
  Marks everywhere;
  std::map<std::string, Marks> by_host;
  for (const std::size_t mark : find_placement_marks(figures)) {
    const Finding& finding = figures.report.findings[mark];
    if (finding.hosts.empty()) everywhere.push_back(mark);
    for (const std::string& host : finding.hosts) by_host[host].push_back(mark);
  }
  std::map<std::string, std::size_t> kinds;
  std::vector<std::vector<std::size_t>> alike;
  for (std::size_t i = 0; i < hosts.size(); ++i) {
    const auto [kind, added] =
        kinds.try_emplace(make_pattern_key(hosts[i], by_host[hosts[i].name]), alike.size());
    if (added) alike.emplace_back();
    alike[kind->second].push_back(i);
  }
  std::stable_partition(alike.begin(), alike.end(), [&](const std::vector<std::size_t>& kind) {
    return !by_host[hosts[kind[0]].name].empty();
  });

  const std::string file = figures.report.about.placement_file;
  std::string out;
  for (std::size_t i = 0; i < std::min(alike.size(), max_maps); ++i) {
    const PlacedHost& host = hosts[alike[i][0]];
    const std::size_t others = alike[i].size() - 1;
    Names identical_hosts;
    for (std::size_t k = 1; k <= std::min(others, max_names); ++k)
      identical_hosts.push_back(names[alike[i][k]]);
    const Marks marks = joined(everywhere, by_host[host.name]);
    out += figures.figure(
        "The CPUs" + (host.name.empty() ? "" : " of " + names[alike[i][0]]) +
            (others == 0 ? "" : " and " + text::count(others, "host") + " like it") +
            (file.empty() ? "" : ", in " + file),
        CpuMap(figures, host, marks).str() +
            render_remark(others == 0 ? ""
                                      : "Alike but for the ranks' numbers: " +
                                            text::join(identical_hosts, ", ") +
                                            (others > max_names ? " and more." : ".")),
        marks, true);
  }
  if (alike.size() > max_maps) out += render_omitted_count(alike.size() - max_maps, "more map");
  return out + render_rank_table(figures, hosts, names);
}

}  // namespace pintick::tools::html
