#pragma once

#include <climits>
#include <cstddef>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/os/procfs/proc.hpp"

namespace pintick::os_detail {

// The kernel's bit masks, sized here because cpu_set_t stops at 1,024 CPUs.
using MaskWords = std::vector<unsigned long>;
inline constexpr std::size_t mask_word_bits = sizeof(unsigned long) * CHAR_BIT;

MaskWords to_mask(const CpuSet& ids);

// `task` 0 is the calling thread.
bool set_thread_cpus(const CpuSet& cpus, int task = 0);

}  // namespace pintick::os_detail

namespace pintick {

// This host's name, as gethostname gives it.
using os_detail::host_name;

// The CPUs that the kernel lets a task run on, by default the calling thread. Empty if the task is
// gone.
CpuSet thread_cpus(int task = 0);

// Sets the calling thread's mask permanently, as taskset would, so its later plans keep within
// `cpus`. The kernel silently trims a mask that is partly outside the cpuset, so the result is read
// back. If it differs, this restores the old mask and throws Error.
void pin_thread(const CpuSet& cpus);

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/affinity/affinity.ipp"
#endif
