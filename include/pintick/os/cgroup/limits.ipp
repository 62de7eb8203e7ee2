#pragma once

#include <string>

#include "pintick/base/error.hpp"
#include "pintick/base/read_file.hpp"
#include "pintick/os/cgroup/cgroup.hpp"
#include "pintick/os/cgroup/limits.hpp"
#include "pintick/os/launch/allocation.hpp"
#include "pintick/os/launch/launch_binding.hpp"
#include "pintick/os/procfs/proc.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

inline CpuSet parse_cpus_or_empty(const std::string& list) {
  try {
    return CpuSet::parse(list);
  } catch (const Error&) {
    return {};
  }
}

PINTICK_INLINE void read_limits(Process& process, const Tags& variables,
                                const CpuSet& first_thread) {
  const LaunchBinding binding = read_binding(process.pid);
  process.job_cpus = get_allocated_cpu_count(variables);
  process.job_gpus = get_allocated_gpu_count(variables);
  for (const CpuSet& mask : binding.listed) process.job_mask = process.job_mask | mask;
  // Outside a job, a parent's mask may be an accident, and says nothing of who owns the other CPUs.
  if (!process.launcher.empty() || process.job_cpus > 0) {
    process.job_mask = process.job_mask | binding.job_mask;
  } else if (binding.job_mask.contains(first_thread)) {
    process.started_on = binding.job_mask;
  }
  if (variables.has("PINTICK_CPUS"))
    process.started_on = parse_cpus_or_empty(variables.get("PINTICK_CPUS"));
  process.isolated =
      parse_cpus_or_empty(base_detail::read_file("/sys/devices/system/cpu/isolated"));

  const Cgroup::Quota quota =
      Cgroup(base_detail::read_file(proc_directory(process.pid) + "/cgroup")).quota();
  if (quota.cpus > 0) process.cpu_quota = quota.cpus;
  process.quota_group = quota.group;
}

}  // namespace pintick::os_detail
PINTICK_DETAIL_END_UNTIMED
