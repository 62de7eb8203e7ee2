#pragma once

#include <algorithm>
#include <utility>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/doctor/curve_survey.hpp"
#include "pintick/doctor/doctor.hpp"
#include "pintick/doctor/link_survey.hpp"
#include "pintick/doctor/load_survey.hpp"
#include "pintick/doctor/setup_survey.hpp"
#include "pintick/measure/stop.hpp"
#include "pintick/records/load.hpp"
#include "pintick/rules/cluster/baseline.hpp"
#include "pintick/rules/cluster/verdict.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::doctor_detail {

PINTICK_INLINE void Doctor::step(const char* name, double share,
                                 const std::function<void(double seconds)>& work) {
  if (is_stopped_ || job_.should_stop()) {
    is_stopped_ = true;
    return;
  }
  if (options_.checkpoint && job_.is_root()) options_.checkpoint(conclude(report_));
  const double left = options_.seconds - job_.all->reduce_max(watch_.seconds());
  if (options_.progress && job_.is_root()) options_.progress(done_, name);
  const double planned = share * options_.seconds;
  work(std::clamp(left * share / (1 - done_), planned / 10, planned));
  done_ += share;
  is_stopped_ = job_.should_stop();
  const auto listed = std::find(unfinished_.begin(), unfinished_.end(), name);
  if (!is_stopped_ && listed != unfinished_.end()) unfinished_.erase(listed);
}

PINTICK_INLINE Report Doctor::run(const std::vector<std::string>& core_step_names,
                                  const std::function<void()>& core_steps) {
  unfinished_ = {"load", "hosts"};
  unfinished_.insert(unfinished_.end(), core_step_names.begin(), core_step_names.end());
  unfinished_.insert(unfinished_.end(), {"links", "load", "sweeps"});
  const SetupSurvey setup(job_);
  std::vector<records_detail::Load> early_load;
  step("load", 0.03, [&](double seconds) { early_load = sample_load(job_, seconds); });
  step("hosts", 0.2,
       [&](double seconds) { NodeSurvey(job_, options_.probes).run(seconds, report_); });
  core_steps();
  step("links", 0.24, [&](double seconds) {
    if (job_.is_leader() && job_.hosts > 1)
      LinkSurvey(job_, seconds, options_.link_samples, setup.switches())
          .run(options_.most_links, report_);
    job_.all->sleeping_barrier();
    if (job_.all->size() > 1 && !job_.should_stop())
      job_.network->add_transport(*job_.all, report_);
  });
  step("load", 0.03,
       [&](double seconds) { report_.add(lasting_load(early_load, sample_load(job_, seconds))); });
  step("sweeps", 0.18,
       [&](double seconds) { survey_curves(job_, options_.sweeps, seconds, report_); });
  setup.finish(options_.baseline ? &*options_.baseline : nullptr, report_);
  // Figures that were cut short are not judged.
  if (job_.is_root() && options_.baseline && unfinished_.empty()) {
    // Hosts that share a machine drift together.
    const auto machines = static_cast<std::size_t>(job_.hosts / job_.turns);
    report_.add(rules_detail::compare_with_baseline(report_, *options_.baseline, machines));
  }
  return conclude(std::move(report_));
}

PINTICK_INLINE const mpi::DoctorOptions& Doctor::validate_options(
    const Group& group, const mpi::DoctorOptions& options) {
  group.agree([&] {
    measure_detail::require_positive(options.seconds, "the time budget");
    if (options.link_samples < 1) throw Error("link_samples must be at least 1");
    if (group.rank() == 0 && options.baseline && !rules_detail::is_survey(*options.baseline)) {
      throw Error("the baseline has no hosts or links; give the JSON of an earlier pintick doctor");
    }
  });
  return options;
}

PINTICK_INLINE Report Doctor::conclude(Report report) const {
  report.root = job_.is_root();
  rules_detail::attribute_noise_to_load(report.findings);
  const auto hosts = static_cast<std::size_t>(job_.hosts);
  if (!unfinished_.empty())
    report.findings.push_back(rules_detail::make_interrupted_finding(unfinished_));
  report.about.kind = records_detail::ReportKind::survey;
  report.about.healthy = rules_detail::is_healthy(report.findings);
  report.about.verdict = rules_detail::format_survey_verdict(
      report.findings, hosts, static_cast<std::size_t>(job_.all->size()));
  // Excluding every host would leave nothing to run on.
  const auto exclude = rules_detail::select_hosts_to_exclude(report.findings);
  report.about.exclude = exclude.size() < hosts ? text::join(exclude, ",") : "";
  report.about.set("seconds", text::exact(watch_.seconds()));
  return report;
}

}  // namespace pintick::doctor_detail
PINTICK_DETAIL_END_UNTIMED
