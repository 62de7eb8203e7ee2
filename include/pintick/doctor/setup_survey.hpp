#pragma once

#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/doctor/allocation.hpp"
#include "pintick/records/host_setup.hpp"
#include "pintick/records/report.hpp"

namespace pintick::doctor_detail {

// The hosts' settings, and their ports' error counts before and after the survey's traffic. Making
// one is collective.
class SetupSurvey {
 public:
  explicit SetupSurvey(const Allocation& job);

  // Slurm's path of switches to each host, on rank 0.
  std::vector<std::string> switches() const;

  // Collective. `baseline` may be null.
  void finish(const Report* baseline, Report& report) const;

 private:
  records_detail::HostSetup read() const;

  const Allocation& job_;
  records_detail::HostSetup local_;
  std::vector<records_detail::HostSetup> hosts_;
};

}  // namespace pintick::doctor_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/doctor/setup_survey.ipp"
#endif
