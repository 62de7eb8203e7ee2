#pragma once

#include <omp.h>

#include <cstddef>

#include "pintick/omp/team_tasks.hpp"
#include "pintick/os/procfs/proc.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::omp {

PINTICK_INLINE std::vector<int> team_tasks() {
  std::vector<int> tasks;
#pragma omp parallel
  {
#pragma omp single
    tasks.resize(static_cast<std::size_t>(omp_get_num_threads()));
    tasks[static_cast<std::size_t>(omp_get_thread_num())] = os_detail::this_task();
  }
  return tasks;
}

}  // namespace pintick::omp
PINTICK_DETAIL_END_UNTIMED
