#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/enum_names.hpp"
#include "pintick/clock/stopwatch.hpp"
#include "pintick/doctor/allocation.hpp"
#include "pintick/doctor/network.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/report.hpp"
#include "pintick/rules/cluster/slow_link.hpp"

namespace pintick::doctor_detail {

// Measures the links between hosts both ways, then repeats those that look slow. It runs on the
// hosts' leaders, and only rank 0 has the whole survey, its suspects and the findings.
class LinkSurvey {
 public:
  // `switches` is Slurm's path to each host, on rank 0.
  LinkSurvey(const Allocation& job, double seconds, int samples, std::vector<std::string> switches);

  void run(std::size_t max_link_count, Report& report);

 private:
  using Links = std::vector<rules_detail::LinkSample>;

  // A dead slow link must not hold up a whole round.
  static constexpr double max_probe_seconds = 0.02;
  static constexpr double probe_share = 0.01;
  // The rest of the time is kept for repeating the suspects.
  static constexpr double rounds_share = 0.7;
  // It takes several partners to tell a slow host from one slow link.
  static constexpr std::size_t min_rounds = 4;
  // However late it is, so that a short budget can still name a fault.
  static constexpr std::size_t min_suspects = 2;
  // A pass has the suspect twice and a healthy link once. Congestion seldom lasts through all six.
  static constexpr std::size_t repeat_passes = 3;
  static constexpr std::size_t suspect_points = 2;

  const std::string& name(int host) const {
    return job_.host_names[static_cast<std::size_t>(host)];
  }

  double get_max_elapsed_seconds() const { return job_.leaders->reduce_max(watch_.seconds()); }

  rules_detail::LinkSample measure(int from, int to);

  // Whole rounds, so that every host is covered. Returns the links from this host to later ones.
  Links measure_in_rounds(std::size_t max_link_count);

  Findings judge(const Links& links);

  // Interleaves a suspect's links with healthy ones, and judges it. Unset if interrupted.
  std::optional<Findings> repeat(const rules_detail::LinkSuspects& found, std::size_t suspect,
                                 const rules_detail::LinkNorm& norm);

  static Links cycle(const Links& links, std::size_t first, std::size_t count);

  // The other hosts sleep meanwhile, so that the survey's own traffic cannot be the congestion.
  void measure_alone(rules_detail::LinkSample& link);

  const Allocation& job_;
  std::vector<std::string> switches_;
  double seconds_;
  double probe_seconds_;
  int samples_;
  std::unique_ptr<LinkProbe> probe_;
  // A probe sends from the lower rank, so this one's ranks are reversed.
  std::unique_ptr<LinkProbe> back_probe_;
  int rank_ = job_.leaders->rank();
  Stopwatch<> watch_;
};

}  // namespace pintick::doctor_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/doctor/link_survey.ipp"
#endif
