#pragma once

#include "pintick/doctor/setup_survey.hpp"
#include "pintick/os/procfs/host_setup.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/rules/cluster/baseline.hpp"
#include "pintick/rules/cluster/host_differs.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::doctor_detail {

PINTICK_INLINE SetupSurvey::SetupSurvey(const Allocation& job) : job_(job) {
  if (!job.is_leader()) return;
  local_ = read();
  hosts_ = job.leaders->gather(local_);
}

PINTICK_INLINE std::vector<std::string> SetupSurvey::switches() const {
  std::vector<std::string> paths;
  paths.reserve(hosts_.size());
  for (const records_detail::HostSetup& host : hosts_) paths.push_back(host.switches);
  return paths;
}

PINTICK_INLINE void SetupSurvey::finish(const Report* baseline, Report& report) const {
  if (!job_.is_leader()) return;
  const Findings errors =
      job_.leaders->concatenate(rules_detail::diagnose_port_errors(local_, read()));
  if (!job_.is_root()) return;
  report.add(rules_detail::diagnose_host_differences(hosts_));
  report.add(errors);
  const rules_detail::Settings settings = rules_detail::collect_settings(hosts_);
  rules_detail::save_majority_settings(settings, hosts_.size(), report.about);
  if (baseline) report.add(rules_detail::diagnose_changed_settings(settings, baseline->about));
}

PINTICK_INLINE records_detail::HostSetup SetupSurvey::read() const {
  records_detail::HostSetup setup =
      os_detail::host_setup(job_.host_cpus.empty() ? 0 : job_.host_cpus.front());
  setup.host = job_.all->host_name();
  return setup;
}

}  // namespace pintick::doctor_detail
PINTICK_DETAIL_END_UNTIMED
