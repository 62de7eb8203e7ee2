#pragma once

#include "pintick/base/config.hpp"
#include "pintick/hwloc/topology.hpp"
#include "pintick/topology/machine.hpp"

// Devices are counted on the PCI bus, because each driver lists the same GPU again.
namespace pintick::hwloc_detail {

void read_devices(const Topology& topology, Machine& machine);

}  // namespace pintick::hwloc_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/hwloc/read_devices.ipp"
#endif
