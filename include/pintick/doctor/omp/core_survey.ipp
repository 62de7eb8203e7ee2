#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/finite.hpp"
#include "pintick/catalogue/node.hpp"
#include "pintick/doctor/node_survey.hpp"
#include "pintick/doctor/omp/core_survey.hpp"
#include "pintick/doctor/passes.hpp"
#include "pintick/kernels/omp/noise.hpp"
#include "pintick/measure/scheduler.hpp"
#include "pintick/omp/scoped_pin.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "pintick/records/core_noise.hpp"
#include "pintick/records/description.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/layout.hpp"
#include "pintick/records/result.hpp"
#include "pintick/records/series.hpp"
#include "pintick/rules/cluster/noisy_core.hpp"
#include "pintick/rules/cluster/os_core.hpp"
#include "pintick/stats/summary.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::doctor_detail {

// Every planned CPU's noise, on rank 0.
inline std::vector<CoreNoise> measure_noise(const Allocation& job, const Plan& plan,
                                            double seconds) {
  std::vector<CoreNoise> local;
  job.run_on_each_host([&] {
    const omp::ScopedPin pin{plan};
    local = omp::noise(seconds / job.turns, [&](double) { return !job.interrupted(); });
  });
  for (CoreNoise& core : local) core.host = job.all->host_name();
  return job.all->concatenate(local);
}

PINTICK_INLINE void survey_noise(const Allocation& job, const Plan& plan, double seconds,
                                 Report& report) {
  constexpr int attempts = 3;  // Something that passes seldom disturbs them all.
  std::vector<CoreNoise> cores = measure_noise(job, plan, seconds / attempts);
  if (job.should_stop()) return;
  bool finished = true;
  for (int attempt = 1; attempt < attempts; ++attempt) {
    if (!job.all->broadcast(!diagnose_noise(cores).empty())) break;
    const std::vector<CoreNoise> again = measure_noise(job, plan, seconds / attempts);
    finished = !job.should_stop();
    if (!finished) break;
    for (std::size_t i = 0; i < std::min(cores.size(), again.size()); ++i) {
      if (again[i].lost_share() < cores[i].lost_share()) cores[i] = again[i];
    }
  }
  if (finished) report.add(diagnose_noise(cores));

  // A row for every CPU of a cluster would bury the rest, so there each host shows its worst.
  if (job.hosts > 1) {
    std::map<std::string, CoreNoise> worst;
    for (const CoreNoise& core : cores) {
      CoreNoise& kept = worst.try_emplace(core.host, core).first->second;
      if (core.lost_share() > kept.lost_share()) kept = core;
    }
    cores.clear();
    for (const auto& entry : worst) cores.push_back(entry.second);
  }
  report.series.push_back(to_series(cores));
}

// The core of the noisiest CPU that has a warning, or else of CPU 0. Collective.
inline CpuSet find_suspect_core(const Allocation& job, const Machine& machine,
                                const Findings& findings) {
  const auto noisy = std::find_if(findings.begin(), findings.end(), [](const Finding& finding) {
    return finding.id == catalogue::NoisyCore::id && finding.severity == Severity::warning;
  });
  const int id =
      job.all->broadcast(noisy == findings.end() ? 0 : static_cast<int>(noisy->at.value_or(0)));
  const auto suspect = std::find_if(machine.cpus.begin(), machine.cpus.end(),
                                    [&](const Cpu& cpu) { return cpu.id == id; });
  CpuSet core;
  for (const Cpu& cpu : machine.cpus) {
    if (suspect != machine.cpus.end() && cpu.core == suspect->core) core.insert(cpu.id);
  }
  return core;
}

// Ranks of a real job wait for each other, so a host is as fast as its slowest rank. The mean is
// used because the median hides interruptions.
inline double measure_lock_step_rate(const Allocation& job, KernelProbes& kernels, const Plan& part,
                                     double seconds) {
  double per_thread = base_detail::unbounded;
  const int threads = part.threads();
  job.run_on_each_host([&] {
    if (threads == 0) return;
    const Result result = kernels.dgemm(part, seconds / job.turns);
    per_thread = result.work.amount / result.time.mean / threads;
  });
  const double host_threads = job.host->reduce_sum(threads);
  return job.host->reduce_min(per_thread) * host_threads;
}

// A point for all cores and one without the core left out, each the median over the hosts.
inline Series make_os_core_series(const std::vector<rules_detail::OsCoreTrial>& trials) {
  std::vector<double> with;
  std::vector<double> without;
  for (const rules_detail::OsCoreTrial& trial : trials) {
    with.push_back(median(trial.with));
    without.push_back(median(trial.without));
  }
  const rules_detail::OsCoreTrial& first = trials.front();
  const auto kept = static_cast<double>(first.kept.size());
  Series series{"dgemm with and without one core", "threads", "flop/s"};
  series.description = describe_node_series(BoundBy::compute, "os-core");
  series.points = {
      make_median_point(kept + static_cast<double>(first.left_out.size()), summarise(with),
                        "all cores"),
      make_median_point(kept, summarise(without), "without CPU " + first.left_out.str())};
  for (Point& point : series.points) point.samples = trials.size() * first.with.size();
  return series;
}

PINTICK_INLINE void survey_os_core(const Allocation& job, const Machine& machine, const Plan& plan,
                                   KernelProbes& kernels, double seconds, Report& report) {
  const CpuSet planned = unite_cpus(*job.host, plan.cpus());
  rules_detail::OsCoreTrial trial{job.all->host_name(),
                                  planned & find_suspect_core(job, machine, report.findings)};
  trial.kept = planned - trial.left_out;
  const bool possible = !trial.left_out.empty() && !trial.kept.empty();
  if (!job.all->is_true_on_any_rank(possible)) return;

  // The rule wants every pass of one side above every pass of the other: 1 in 252 by chance.
  constexpr int pairs = 5;
  const Plan without = select_threads(plan, trial.kept);
  Passes passes(job, *job.all, 2, Interleaving::pairs, [&](std::size_t point) {
    const double rate =
        measure_lock_step_rate(job, kernels, point == 0 ? plan : without, seconds / pairs / 2);
    (point == 0 ? trial.with : trial.without).push_back(rate);
  });
  if (!passes.take(pairs)) return;
  const auto trials = job.all->concatenate(
      std::vector<rules_detail::OsCoreTrial>(possible && job.is_leader() ? 1 : 0, trial));
  if (trials.empty()) return;
  report.series.push_back(make_os_core_series(trials));
  rules_detail::diagnose_os_core(trials, report.findings);
}

}  // namespace pintick::doctor_detail
PINTICK_DETAIL_END_UNTIMED
