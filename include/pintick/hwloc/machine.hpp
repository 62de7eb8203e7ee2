#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/hwloc/devices.hpp"
#include "pintick/topology/machine.hpp"

namespace pintick {

// Another machine, from an hwloc XML file or a synthetic description like "pack:2 core:4 pu:2".
// Throws Error if the file cannot be read, or either is invalid or too large.
Machine load_machine(const std::string& xml_or_synthetic);

// The machine that this process runs on, with this process's launch mask. Takes milliseconds, so
// keep the value; under MPI use mpi::this_machine, which loads once for each host. Throws Error if
// hwloc cannot load it, or HWLOC_XMLFILE or HWLOC_SYNTHETIC is invalid.
Machine this_machine(Devices devices = Devices::skip);

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/hwloc/machine.ipp"
#endif
