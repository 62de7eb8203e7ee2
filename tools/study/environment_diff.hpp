#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "import/import.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/comparison.hpp"
#include "study/diagnose.hpp"
#include "study/messages.hpp"
#include "support/format.hpp"

// What else differs between two runs, and may explain a change of speed.
namespace pintick::tools::compare {

inline std::set<std::string> list_hosts(const Report& report) {
  std::set<std::string> hosts;
  for (const HostUsage& usage : report.hosts) hosts.insert(usage.host);
  for (const ThreadPlace& place : report.placement) hosts.insert(place.host);
  for (const Link& link : report.links) hosts.insert({link.from, link.to});
  for (const Result& result : report.measurements) {
    for (const HostResult& host : result.hosts) hosts.insert(host.host);
  }
  if (report.profile) {
    for (const RankProfile& rank : report.profile->ranks) hosts.insert(rank.host);
  }
  hosts.erase("");
  return hosts;
}

inline Findings diagnose_new_hosts(const Input& slow, const Input& quick) {
  const auto known = list_hosts(quick.report);
  Finding finding =
      catalogue::NewHosts::note("", "Run pintick doctor on them, or repeat the quick run there.",
                                "One slow host holds up every rank.");
  for (const std::string& host : list_hosts(slow.report)) {
    if (!known.contains(host)) finding.hosts.push_back(host);
  }
  if (known.empty() || finding.hosts.empty()) return {};
  std::vector<std::string> shown = finding.hosts;
  if (shown.size() > 16) shown.resize(16);
  finding.message =
      tools::format("Only the slow run, {}, used {}{}", slow.name, text::join(shown, ", "),
                    shown.size() < finding.hosts.size()
                        ? tools::format(" and {} more.", finding.hosts.size() - shown.size())
                        : ".");
  return {finding};
}

inline Findings diagnose_memory(const Report& a, const Report& b) {
  struct Memory {
    double bytes_per_rank = 0;  // On the host where it is highest.
    double faults = 0;
  };
  const auto memory = [](const Report& report) {
    Memory total;
    for (const HostUsage& host : report.hosts) {
      total.bytes_per_rank =
          std::max(total.bytes_per_rank, host.peak_bytes / std::max(host.ranks, 1));
      total.faults += static_cast<double>(host.major_faults);
    }
    return total;
  };
  if (a.hosts.empty() || b.hosts.empty()) return {};
  const Memory before = memory(a);
  const Memory after = memory(b);
  if (after.bytes_per_rank == 0 && after.faults == 0) return {};
  const bool pages =
      after.faults > catalogue::Memory::faults_factor * before.faults +
                         catalogue::Memory::loading_faults * std::max(count_ranks(b), 1);
  return {catalogue::Memory::note(
      tools::format("Peak memory per rank went from {} to {}, and major faults from {} to {}.",
                    text::bytes(before.bytes_per_rank), text::bytes(after.bytes_per_rank),
                    text::exact(before.faults), text::exact(after.faults)),
      pages ? "Use fewer ranks a node, or more nodes." : "",
      pages ? "The nodes are short of memory and swap." : "")};
}

// A warning that only one run has may be the reason for the difference.
inline Findings list_new_warnings(const Input& run, const Input& other) {
  std::set<std::string> known;
  for (const Finding& finding : collect_findings(other.report)) {
    if (finding.severity != Severity::note) known.insert(finding.id);
  }
  for (const Report& launch : other.report.launches) {
    for (const Finding& finding : launch.findings) {
      if (finding.severity != Severity::note) known.insert(finding.id);
    }
  }
  Findings only;
  for (Finding finding : collect_findings(run.report)) {
    if (finding.severity == Severity::note || !known.insert(finding.id).second) continue;
    finding.message = tools::format("Only in {}: {}", run.name, finding.message);
    finding.series.reset();
    only.push_back(finding);
  }
  return only;
}

}  // namespace pintick::tools::compare
