#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/host_setup.hpp"

// Reads a host's settings and ports from the kernel.
namespace pintick::os_detail {

// Discards and drops are not among the errors: a healthy port has them under load.
std::vector<records_detail::Port> network_ports();

// `cpu` is one that the job runs on.
records_detail::HostSetup host_setup(int cpu);

}  // namespace pintick::os_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/procfs/host_setup.ipp"
#endif
