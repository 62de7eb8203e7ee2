#pragma once

#include <cstdlib>
#include <string>
#include <vector>

#include "pintick/audit/inspect.hpp"
#include "pintick/catalogue/cluster.hpp"
#include "pintick/doctor/allocation.hpp"
#include "pintick/doctor/node_survey.hpp"
#include "pintick/doctor/omp/core_survey.hpp"
#include "pintick/doctor/omp/full_survey.hpp"
#include "pintick/doctor/omp/kernel_probes.hpp"
#include "pintick/group/audit.hpp"
#include "pintick/omp/team_tasks.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::doctor_detail {

PINTICK_INLINE Report run_full_survey(const Group& group, const Network* network,
                                      const Machine& machine, const Plan& plan,
                                      mpi::DoctorOptions options) {
  KernelProbes kernels(machine, plan, options.interrupted);
  for (const mpi::NodeProbe& probe : kernels.probes()) options.probes.push_back(probe);

  Doctor survey(group, network, options, plan.cpus());
  const Allocation& job = survey.job();
  Report& report = survey.report();
  AuditOptions audited;
  audited.probe_gpus = true;
  audited.alone = options.alone;
  // Unset, it more likely means a program without threads than a forgotten variable.
  if (std::getenv("OMP_NUM_THREADS")) audited.team = omp::team_tasks();
  report = group_detail::audit_group(group, &machine, audited);
  // Threads that share a CPU would take each other for noise.
  const bool oversubscribed =
      job.all->is_true_on_any_rank(plan.placement.size() > job.host_cpus.size());
  std::vector<std::string> core_step_names;
  if (!oversubscribed) core_step_names = {"noise", "OS core"};
  return survey.run(core_step_names, [&] {
    if (oversubscribed) {
      report.findings.push_back(
          catalogue::NotSurveyed::note("Noise and the OS core were not measured.",
                                       "Start no more ranks and threads than there are CPUs."));
    } else {
      survey.step("noise", 0.15, [&](double seconds) { survey_noise(job, plan, seconds, report); });
      survey.step("OS core", 0.1, [&](double seconds) {
        survey_os_core(job, machine, plan, kernels, seconds, report);
      });
    }
    report.add(kernels.gather_findings(*job.all));
  });
}

}  // namespace pintick::doctor_detail
PINTICK_DETAIL_END_UNTIMED
