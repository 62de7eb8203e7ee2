#pragma once

#include <algorithm>
#include <string>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/launch/allocation.hpp"
#include "pintick/os/launch/launcher.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

PINTICK_INLINE int get_allocated_cpu_count(const Tags& variables) {
  const std::string counts = variables.get("SLURM_JOB_CPUS_PER_NODE");
  // A node's number counts within its step, so it finds the node only in a step on all of them.
  if (parse_launch(variables).launcher == "slurm" &&
      variables.get("SLURM_STEP_NUM_NODES", "none") == variables.get("SLURM_JOB_NUM_NODES")) {
    return parse_slurm_node_count(get_count(variables, "SLURM_NODEID", 0), counts);
  }
  int min_count = max_cpus;
  for (const std::string& part : text::split(counts, ','))
    min_count = std::min(min_count, parse_slurm_node_count(0, part));
  return std::max(min_count, 0);
}

PINTICK_INLINE int get_allocated_gpu_count(const Tags& variables) {
  const std::string list = variables.get("SLURM_STEP_GPUS", variables.get("SLURM_JOB_GPUS"));
  return get_count(variables, "SLURM_GPUS_ON_NODE",
                   list.empty() ? 0 : static_cast<int>(text::split(list, ',').size()));
}

}  // namespace pintick::os_detail
PINTICK_DETAIL_END_UNTIMED
