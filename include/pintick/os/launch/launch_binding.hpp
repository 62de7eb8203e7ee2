#pragma once

#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/base/named.hpp"

namespace pintick {

// What one rank can learn, without communication, of how its host's ranks were bound.
struct LaunchBinding {
  // `shared` and `own` are certain. The others are what the launcher was asked for or usually does,
  // which a wrapper script may have changed since.
  enum class Masks { unknown, shared, own, unbound, apart, in_rows };
  // With `in_rows`: as many ranks in a row have one mask as it has cores, or CPUs, or as it gets
  // when the ranks are spread evenly.
  static constexpr int row_of_cores = -1;
  static constexpr int row_of_cpus = -2;
  static constexpr int even_rows = -3;

  std::vector<CpuSet> listed{};  // The masks by local rank, repeating, if the launcher lists them.
  CpuSet job_mask{};             // The launcher's own, if it can be seen and is the job's.
  Masks masks = Masks::unknown;
  int row = 0;              // With `in_rows`: how many ranks in a row have one mask.
  bool same_gpus = true;    // All of the host's ranks are known to see the same GPUs.
  bool own_gpus = false;    // The launcher gave each rank GPUs of its own.
  int gpus_per_task = 0;    // What srun was asked for; 0 if nothing.
  std::string unbinding{};  // How this launcher is told not to bind ranks.
};

}  // namespace pintick

namespace pintick::os_detail {

// `launcher_variables` and `launcher_mask` are the launcher's, or empty.
LaunchBinding parse_binding(const Tags& variables, const Tags& launcher_variables,
                            const CpuSet& launcher_mask);

LaunchBinding read_binding(int pid);

}  // namespace pintick::os_detail

namespace pintick {

// Reads it from the launcher's variables and process. Throws Error if PINTICK_MASKS is set to
// anything but "shared" or "own".
LaunchBinding launch_binding();

// The mask of the process that started this host's ranks, or this thread's if that process cannot
// be seen. Under srun it is a daemon's, and may hold other jobs' CPUs.
CpuSet launcher_cpus();

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/launch/launch_binding.ipp"
#endif
