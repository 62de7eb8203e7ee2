#pragma once

#include <cstddef>
#include <string>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/affinity/thread_pin.hpp"
#include "pintick/os/procfs/proc.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

PINTICK_INLINE std::vector<CpuSet> places_here(const Plan& plan) {
  const std::string& host = plan.first().host;
  if (plan.layout.hosts != std::vector<std::string>{host_name()}) {
    throw Error("the plan is for " + (host.empty() ? "a described machine" : text::quoted(host)) +
                ", not for this one; plan with this_machine(), and unset HWLOC_XMLFILE and "
                "HWLOC_SYNTHETIC");
  }
  return plan.places();
}

inline CpuSet get_local_place(const Plan& plan, int thread) {
  const std::vector<CpuSet> places = places_here(plan);
  if (thread < 0 || thread >= static_cast<int>(places.size())) {
    throw Error("the plan has no thread " + std::to_string(thread) + "; use 0 to " +
                std::to_string(places.size() - 1) + ", or plan for more");
  }
  return places[static_cast<std::size_t>(thread)];
}

}  // namespace pintick::os_detail

namespace pintick {

PINTICK_INLINE ThreadPin::ThreadPin(const CpuSet& cpus)
    : saved_mask_(thread_cpus()), record_(std::vector<CpuSet>(1, cpus)) {
  pin_thread(cpus);
}

PINTICK_INLINE ThreadPin::ThreadPin(const Plan& plan, int thread)
    : ThreadPin(os_detail::get_local_place(plan, thread)) {}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
