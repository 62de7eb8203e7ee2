#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/clock/stopwatch.hpp"
#include "pintick/doctor/allocation.hpp"
#include "pintick/doctor/node_survey.hpp"
#include "pintick/kernels/comm/sweep/options.hpp"
#include "pintick/records/report.hpp"

namespace pintick::mpi {

// What mpi::doctor measures, and for how long. The same on every rank.
struct DoctorOptions {
  double seconds = 60;  // The budget. A healthy allocation needs about half.
  // Past this many pairs, all those of 512 hosts, links are sampled however much time is left.
  std::size_t most_links = 131072;
  std::vector<NodeProbe> probes{};
  // Called on rank 0 before each step, with the share that is done.
  std::function<void(double, const char*)> progress{};
  // Asked often, on every rank and from any thread; once true it must stay true. One true ends the
  // survey, and the report holds what was finished and says that it is partial.
  std::function<bool()> interrupted{};
  // The most samples of each link's latency. Its bandwidth gets half as many, and at least one.
  int link_samples = 15;
  // For the sweeps. The survey sets their time limit, their pairs and `interrupted` itself.
  SweepOptions sweeps{};
  bool alone = false;  // As in AuditOptions.
  // An earlier survey to hold this one against. Only rank 0's is read.
  std::optional<Report> baseline{};
  // Called on rank 0 before each step, with the report to deliver if that step never returns.
  std::function<void(Report)> checkpoint{};
};

}  // namespace pintick::mpi

namespace pintick::doctor_detail {

// Runs the surveys in turn, each within its share of the budget, and gives the verdict.
class Doctor {
 public:
  // `network` may be null for a group of one rank.
  Doctor(const Group& group, const Network* network, const mpi::DoctorOptions& options,
         const CpuSet& local_cpus)
      : options_(validate_options(group, options)),
        job_(group, network, local_cpus, options.interrupted) {}

  const Allocation& job() const { return job_; }
  Report& report() { return report_; }

  // Gives `work` its share of the budget, less if earlier steps overran, and none once the
  // survey has been interrupted.
  void step(const char* name, double share, const std::function<void(double seconds)>& work);

  // `core_steps` may spend a quarter of the budget on single cores, in `core_step_names`.
  Report run(const std::vector<std::string>& core_step_names,
             const std::function<void()>& core_steps);

 private:
  static const mpi::DoctorOptions& validate_options(const Group& group,
                                                    const mpi::DoctorOptions& options);

  Report conclude(Report report) const;

  Stopwatch<> watch_;
  mpi::DoctorOptions options_;
  Allocation job_;
  Report report_;
  double done_ = 0;
  std::vector<std::string> unfinished_;  // The steps that are still to finish, in order.
  bool is_stopped_ = false;
};

}  // namespace pintick::doctor_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/doctor/doctor.ipp"
#endif
