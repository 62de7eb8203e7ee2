#pragma once

#include <unistd.h>

#include <cstdlib>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/error.hpp"
#include "pintick/hwloc/description.hpp"
#include "pintick/hwloc/machine.hpp"
#include "pintick/hwloc/read_cpus.hpp"
#include "pintick/hwloc/read_devices.hpp"
#include "pintick/hwloc/topology.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/affinity/launch_mask.hpp"
#include "pintick/os/launch/launcher.hpp"
#include "pintick/topology/levels.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::hwloc_detail {

inline Machine read_machine(const Topology& topology) {
  Machine machine;
  machine.cpus = read_cpus(topology);
  machine.cpuset = from_bitmap(hwloc_topology_get_allowed_cpuset(topology)) &
                   topology_detail::ids_of(machine.cpus);
  machine.allowed = machine.cpuset;
  if (machine.cpuset.empty())
    throw Error("the topology allows no CPU; export it again with lstopo");
  machine.caches = read_caches(topology, machine.cpuset.front());
  machine.memory_bytes = hwloc_get_root_obj(topology)->total_memory;
  read_devices(topology, machine);
  return machine;
}

inline void load(const Topology& topology) {
  if (hwloc_topology_load(topology) != 0) {
    throw Error("hwloc cannot load the topology; run lstopo to see why");
  }
}

}  // namespace pintick::hwloc_detail

namespace pintick {

PINTICK_INLINE Machine load_machine(const std::string& xml_or_synthetic) {
  const hwloc_detail::Topology topology(Devices::find);
  if (::access(xml_or_synthetic.c_str(), F_OK) == 0 ||
      xml_or_synthetic.find_first_of("./") < xml_or_synthetic.find('(')) {
    hwloc_detail::load_xml(topology, xml_or_synthetic);
  } else {
    hwloc_detail::set_synthetic(topology, xml_or_synthetic);
    hwloc_detail::load(topology);
  }
  return hwloc_detail::read_machine(topology);
}

PINTICK_INLINE Machine this_machine(Devices devices) {
  const CpuSet mask = launch_mask();
  const hwloc_detail::Topology topology(devices);
  // Left to itself, hwloc would ignore a bad value of either and load the real machine.
  const char* xml = std::getenv("HWLOC_XMLFILE");
  const char* synthetic = std::getenv("HWLOC_SYNTHETIC");
  if (synthetic && *synthetic) {
    hwloc_detail::set_synthetic(topology, synthetic);
    hwloc_detail::load(topology);
  } else if (xml && *xml) {
    hwloc_detail::load_xml(topology, xml);
  } else {
    hwloc_detail::load(topology);
  }
  Machine machine = hwloc_detail::read_machine(topology);
  if (!hwloc_topology_is_thissystem(topology)) return machine;
  machine.host = host_name();
  machine.launcher = launch().launcher;
  machine.allowed = mask & machine.cpuset;
  if (!machine.allowed.empty())
    machine.caches = hwloc_detail::read_caches(topology, machine.allowed.front());
  return machine;
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
