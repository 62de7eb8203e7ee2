#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/hwloc/topology.hpp"

// Checks a topology description before hwloc reads it. hwloc reports every mistake as EINVAL, and
// on a huge description it runs for a very long time.
namespace pintick::hwloc_detail {

void set_synthetic(const Topology& topology, const std::string& description);

void load_xml(const Topology& topology, const std::string& path);

}  // namespace pintick::hwloc_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/hwloc/description.ipp"
#endif
