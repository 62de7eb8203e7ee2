#pragma once

#include <algorithm>
#include <vector>

#include "pintick/catalogue/cluster.hpp"
#include "pintick/catalogue/run.hpp"
#include "pintick/doctor/curve_survey.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/rules/cluster/verdict.hpp"
#include "pintick/rules/curves.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::doctor_detail {

// Message size between hosts and within one, pairs, and rank count, as far as the ranks allow.
inline Report sweep_all(const Allocation& job, const Group& group, mpi::SweepOptions options,
                        double seconds) {
  const auto host = group.split_by_host();
  const int ranks = group.size();
  // Rank 0's neighbour on its own host, or 0 if it has none.
  const std::vector<int> neighbours = host->gather(group.rank());
  const int neighbour = group.broadcast(neighbours.size() > 1 ? neighbours[1] : 0);
  const bool one_host = host->size() == ranks;
  const bool two_on_each = !group.is_true_on_any_rank(host->size() < 2);

  Report all;
  const auto take = [&](const Report& part) {
    all.series.insert(all.series.end(), part.series.begin(), part.series.end());
    for (const Finding& finding : part.findings) {
      if (finding.id == catalogue::ValidationFailed::id) all.findings.push_back(finding);
    }
  };
  options.pair.reset();
  options.seconds = seconds / 4;
  options.interrupted = job.is_interrupted;
  const auto uninterrupted = [&] { return !job.should_stop(group); };
  take(job.network->run_sweep(group, NetworkSweep::bandwidth_over_sizes, options));
  if (!one_host && neighbour != 0 && uninterrupted()) {
    mpi::SweepOptions within = options;
    within.pair = {0, neighbour};
    take(job.network->run_sweep(group, NetworkSweep::bandwidth_over_sizes, within));
  }
  if (ranks >= 4 && uninterrupted())
    take(job.network->run_sweep(group, NetworkSweep::barrier_over_ranks, options));
  options.sizes = {256 << 10};
  if (ranks >= 4 && two_on_each && uninterrupted())
    take(job.network->run_sweep(group, NetworkSweep::bandwidth_over_pairs, options));
  // Points that were cut short rest on too few samples to be judged.
  if (uninterrupted()) all.add(diagnose_curves(all));
  return all;
}

// A warning stands only if a second set of sweeps shows it at about the same place.
inline Report run_confirmed_sweeps(const Allocation& job, const Group& group,
                                   const mpi::SweepOptions& options, double seconds) {
  const Report first = sweep_all(job, group, options, seconds / 2);
  const auto is_warning = [](const Finding& finding) {
    return finding.severity == Severity::warning;
  };
  if (!group.broadcast(std::any_of(first.findings.begin(), first.findings.end(), is_warning)))
    return first;

  Report second = sweep_all(job, group, options, seconds / 2);
  for (Finding& finding : second.findings) {
    const auto same = [&](const Finding& earlier) {
      const double ratio = earlier.at.value_or(1) / finding.at.value_or(1);
      return is_warning(earlier) && earlier.id == finding.id && ratio >= 0.5 && ratio <= 2;
    };
    if (!is_warning(finding) || std::any_of(first.findings.begin(), first.findings.end(), same))
      continue;
    finding.severity = Severity::note;
    finding.message += " Only one of two sweeps showed this.";
  }
  return second;
}

PINTICK_INLINE void survey_curves(const Allocation& job, const mpi::SweepOptions& options,
                                  double seconds, Report& report) {
  const auto bad = job.all->broadcast(rules_detail::select_hosts_to_exclude(report.findings));
  const bool healthy = std::find(bad.begin(), bad.end(), job.all->host_name()) == bad.end();
  const auto healthy_ranks = job.all->select(healthy);
  std::vector<Report> local;
  if (healthy && healthy_ranks->size() >= 2 && !job.oversubscribed) {
    const Report swept = run_confirmed_sweeps(job, *healthy_ranks, options, seconds);
    if (healthy_ranks->rank() == 0) local.push_back(swept);
  }
  job.all->sleeping_barrier();
  const std::vector<Report> swept = job.all->concatenate(local);
  if (swept.empty()) {
    report.findings.push_back(catalogue::NotSurveyed::note(
        "Message size, pairs and rank count were not swept.",
        "The sweeps need two or more ranks on healthy hosts, each with a CPU of its own."));
    return;
  }
  for (Finding finding : swept.front().findings) {
    if (finding.series) *finding.series += static_cast<int>(report.series.size());
    report.findings.push_back(finding);
  }
  report.series.insert(report.series.end(), swept.front().series.begin(),
                       swept.front().series.end());
}

}  // namespace pintick::doctor_detail
PINTICK_DETAIL_END_UNTIMED
