#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "pintick/base/text.hpp"
#include "pintick/rules/placement.hpp"
#include "pintick/rules/placement/conflicting_settings.hpp"
#include "pintick/rules/placement/cpu_quota.hpp"
#include "pintick/rules/placement/gpu_far.hpp"
#include "pintick/rules/placement/gpu_shared.hpp"
#include "pintick/rules/placement/host_queries.hpp"
#include "pintick/rules/placement/left_mask.hpp"
#include "pintick/rules/placement/mixed_core_kinds.hpp"
#include "pintick/rules/placement/nic_far.hpp"
#include "pintick/rules/placement/numa_spanning.hpp"
#include "pintick/rules/placement/oversubscribed.hpp"
#include "pintick/rules/placement/ranks_overlap.hpp"
#include "pintick/rules/placement/remote_memory.hpp"
#include "pintick/rules/placement/smt_shared.hpp"
#include "pintick/rules/placement/threads_cut.hpp"
#include "pintick/rules/placement/threads_stacked.hpp"
#include "pintick/rules/placement/wrong_launcher.hpp"
#include "pintick/topology/job.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick {

PINTICK_INLINE Findings diagnose_placement(const Report& report) {
  using namespace rules_detail;
  using namespace topology_detail;
  const std::vector<HostView> hosts = hosts_of(report.placement, report.layouts, report.processes);
  Findings findings;
  using Rule = OptionalFinding (*)(const HostView&);
  const Rule rules[] = {
      diagnose_wrong_launcher,   diagnose_threads_stacked,  diagnose_ranks_overlap,
      diagnose_oversubscription, diagnose_threads_cut,      diagnose_left_mask,
      diagnose_cpu_quota,        diagnose_smt_shared,       diagnose_numa_spanning,
      diagnose_remote_memory,    diagnose_mixed_core_kinds, diagnose_conflicting_settings,
      diagnose_gpu_shared,       diagnose_gpu_far,          diagnose_nic_far};
  for (const Rule rule : rules) {
    OptionalFinding worst;
    for (const HostView& host : hosts) {
      const OptionalFinding candidate = host.cpus.empty() ? std::nullopt : rule(host);
      if (!candidate) continue;
      if (!worst || candidate->severity > worst->severity) worst = candidate;
      if (candidate->severity == worst->severity) worst->hosts.push_back(host.name);
    }
    if (!worst) continue;
    if (hosts.size() > 1) {
      const std::size_t others = worst->hosts.size() - 1;
      worst->message = "on " + worst->hosts.front() +
                       (others > 0 ? " (and " + text::count(others, "more host") + "), " : ", ") +
                       worst->message;
    }
    findings.push_back(*worst);
  }
  return findings;
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
