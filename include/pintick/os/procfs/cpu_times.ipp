#pragma once

#include <utility>

#include "pintick/os/procfs/cpu_times.hpp"
#include "pintick/os/procfs/parse.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

PINTICK_INLINE CpuTimes::CpuTimes(std::string proc_stat) : text_(std::move(proc_stat)) {}

PINTICK_INLINE double CpuTimes::busy(int cpu) const { return parse_cpu_stat(text_, cpu).busy; }

PINTICK_INLINE double CpuTimes::stolen(int cpu) const { return parse_cpu_stat(text_, cpu).stolen; }

}  // namespace pintick::os_detail
PINTICK_DETAIL_END_UNTIMED
