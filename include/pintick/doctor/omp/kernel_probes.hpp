#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/clock/monotonic_clock.hpp"
#include "pintick/doctor/node_survey.hpp"
#include "pintick/group/group.hpp"
#include "pintick/kernels/omp/stream_bench.hpp"
#include "pintick/measure/loop.hpp"
#include "pintick/measure/stop.hpp"
#include "pintick/measure/sync.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/result.hpp"
#include "pintick/topology/machine.hpp"
#include "pintick/topology/plan.hpp"

namespace pintick::doctor_detail {

// This rank's threads that lie on `cpus`, as a plan of their own.
Plan select_threads(Plan plan, const CpuSet& cpus);

// Runs pintick's kernels on parts of this rank's plan, and keeps what went wrong meanwhile.
class KernelProbes {
 public:
  KernelProbes(const Machine& machine, const Plan& plan, std::function<bool()> interrupted);

  std::vector<mpi::NodeProbe> probes();

  Result dgemm(const Plan& part, double seconds);

  // Collective. Wrong answers, quotas and paging seen during any of the kernels.
  Findings gather_findings(const Group& group) const;

 private:
  struct Slot {
    CpuSet cpus;
    std::string kind;
    std::optional<omp::StreamBench> stream;  // Kept, because touching its pages takes long.
  };

  struct UntilInterrupted {
    double budget;
    const KernelProbes* probes;

    std::uint64_t more(const Progress& progress) const {
      return progress.summary.samples > 0 && probes->interrupted() ? 0 : UINT64_MAX;
    }
  };

  bool interrupted() const { return interrupted_ && interrupted_(); }

  Loop<MonotonicClock, NoSync, UntilInterrupted> loop(double seconds) const;

  // x86 gives a name, and ARM a part number.
  static std::string read_processor_model();

  Result triad(const Plan& part, Slot& slot, double seconds);

  Result accumulate_evidence(Result result);

  const Machine& machine_;
  const Plan& plan_;
  std::function<bool()> interrupted_;
  std::string model_ = read_processor_model();
  double free_bytes_ = available_memory_bytes();
  std::map<std::string, Slot> slots_;
  Evidence evidence_;
  Findings validation_failures_;
};

}  // namespace pintick::doctor_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/doctor/omp/kernel_probes.ipp"
#endif
