#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/doctor/allocation.hpp"
#include "pintick/records/description.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/report.hpp"
#include "pintick/records/result.hpp"
#include "pintick/records/series.hpp"
#include "pintick/rules/cluster/slot_record.hpp"

namespace pintick::mpi {

// One thing that doctor measures on every host.
struct NodeProbe {
  std::string name;
  std::string unit;  // "flop/s" or "B/s".
  // Works for about this many seconds, without communicating, on all ranks of a host at once.
  std::function<std::vector<SlotRate>(double seconds)> measure;
  BoundBy bound_by = BoundBy::unknown;  // For the description of its series.
};

}  // namespace pintick::mpi

namespace pintick::doctor_detail {

Description describe_node_series(BoundBy bound_by, const std::string& benchmark);

// So few passes give no interval that another run could be held against.
Point make_median_point(double x, const Summary& rates, const std::string& label);

// Runs the probes on all hosts at once, and compares the hosts. Rank 0 has the figures.
class NodeSurvey {
 public:
  NodeSurvey(const Allocation& job, const std::vector<mpi::NodeProbe>& probes)
      : job_(job), probes_(probes) {
    for (const mpi::NodeProbe& probe : probes) surveys_.push_back({probe.name, probe.unit, {}});
  }

  // After a suspicion all hosts repeat, so that a suspect is always compared with hosts that were
  // measured at the same time.
  void run(double seconds, Report& report);

 private:
  // The fewest that give a median and a range.
  static constexpr int first_passes = 3;
  // A host is judged by its best pass, so these give a passing disturbance time to end.
  static constexpr int further_passes = 4;

  Findings findings() const;

  void measure(std::size_t probe, double seconds);

  // Ranks that share a slot add up.
  static std::vector<SlotRate> sum_by_slot(const std::vector<SlotRate>& parts);

  void record(const std::vector<std::vector<SlotRate>>& hosts,
              rules_detail::KernelSurvey& survey) const;

  void add_series(std::size_t probe, Report& report) const;

  const Allocation& job_;
  const std::vector<mpi::NodeProbe>& probes_;
  std::vector<rules_detail::KernelSurvey> surveys_;
};

}  // namespace pintick::doctor_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/doctor/node_survey.ipp"
#endif
