#pragma once

#include "pintick/placement/wording.hpp"
#include "pintick/records/launchers.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::placement_detail {

PINTICK_INLINE std::string Wording::threads(std::size_t count) const {
  return before_threads + std::to_string(count) + after_threads;
}

PINTICK_INLINE const Wording& wording_for(Caller caller) {
  static constexpr Wording all[] = {
      {"ask for fewer", ", or wrap the policy in oversubscribe()", "drop exclude_os_core()",
       "drop near()", "pass Threads{", "}"},
      {"ask for fewer", ", or pass --oversubscribe", "drop --exclude-os-core and --os-cpus",
       "drop --near", "pass --threads ", ""},
      {"ask for fewer, in the call or in OMP_NUM_THREADS", "", "turn exclude_os_core off", "",
       "ask for ", " threads"}};
  return all[static_cast<int>(caller)];
}

PINTICK_INLINE std::string widening_hint(const Machine& machine, const CpuSet& mask) {
  // A step gets only the CPUs that srun asks for, bound or not.
  if (machine.launcher == "slurm" && mask.size() < machine.cpus.size())
    return ", or raise srun's --cpus-per-task as far as the job's CPUs allow";
  if (mask.size() >= machine.cpuset.size()) return "";
  const std::string how = records_detail::find_launcher(machine.launcher).advice.unbind;
  return ", or widen the launch mask" + (how.empty() ? "" : " with " + how);
}

}  // namespace pintick::placement_detail
PINTICK_DETAIL_END_UNTIMED
