#pragma once

#include <algorithm>
#include <cstddef>

#include "pintick/doctor/load_survey.hpp"
#include "pintick/group/sleep.hpp"
#include "pintick/os/procfs/load_watch.hpp"
#include "pintick/rules/cluster/foreign_load.hpp"
#include "pintick/rules/cluster/host_swapping.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::doctor_detail {

PINTICK_INLINE std::vector<records_detail::Load> sample_load(const Allocation& job,
                                                             double seconds) {
  job.all->sleeping_barrier();
  records_detail::Load load;
  if (job.is_leader()) {
    const os_detail::LoadWatch watch;
    constexpr double min_seconds = 0.1;  // Process times move in steps of 10 ms.
    constexpr double max_seconds = 0.5;  // Enough to know a share to 2%.
    constexpr double slice = 0.05;       // Between checks for an interruption.
    for (double left = std::clamp(seconds, min_seconds, max_seconds);
         left > 0 && !job.interrupted(); left -= slice) {
      group_detail::sleep_for(std::min(left, slice));
    }
    load = watch.finish(job.host_cpus, job.machine_pids);
    load.host = job.all->host_name();
  }
  job.all->sleeping_barrier();
  if (job.should_stop() || !job.is_leader()) return {};
  return job.leaders->gather(load);
}

PINTICK_INLINE Findings lasting_load(const std::vector<records_detail::Load>& earlier,
                                     const std::vector<records_detail::Load>& later) {
  Findings findings;
  for (std::size_t host = 0; host < later.size(); ++host) {
    for (const auto rule :
         {rules_detail::diagnose_foreign_load, rules_detail::diagnose_host_swapping}) {
      for (const Finding& finding : rule(earlier[host], later[host])) findings.push_back(finding);
    }
  }
  return findings;
}

}  // namespace pintick::doctor_detail
PINTICK_DETAIL_END_UNTIMED
