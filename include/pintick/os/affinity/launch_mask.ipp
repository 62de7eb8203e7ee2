#pragma once

#include <cstddef>
#include <cstdlib>
#include <utility>
#include <vector>

#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/affinity/launch_mask.hpp"
#include "pintick/os/affinity/pin_record.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

inline bool is_openmp_binding_requested() {
  for (const char* name : {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"}) {
    if (std::getenv(name)) return true;
  }
  return false;
}

}  // namespace pintick::os_detail

namespace pintick {

PINTICK_INLINE CpuSet launch_mask() {
  const CpuSet current = os_detail::unpinned_cpus();
  const auto count_places = os_detail::find_symbol<int()>(RTLD_DEFAULT, "omp_get_num_places");
  const auto count_cpus = os_detail::find_symbol<int(int)>(RTLD_DEFAULT, "omp_get_place_num_procs");
  const auto list_cpus =
      os_detail::find_symbol<void(int, int*)>(RTLD_DEFAULT, "omp_get_place_proc_ids");
  if (!os_detail::is_openmp_binding_requested() || !count_places || !count_cpus || !list_cpus) {
    return current;
  }
  std::vector<int> ids(current.begin(), current.end());
  for (int place = 0; place < count_places(); ++place) {
    const std::size_t known = ids.size();
    ids.resize(known + static_cast<std::size_t>(count_cpus(place)));
    list_cpus(place, ids.data() + known);
  }
  return CpuSet(std::move(ids));
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
