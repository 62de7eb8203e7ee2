#pragma once

#include <hwloc.h>

#include <vector>

#include "pintick/base/cpu_set.hpp"
#include "pintick/hwloc/devices.hpp"

#if HWLOC_API_VERSION < 0x00020100
#error "pintick needs hwloc 2.1 or later"
#endif

namespace pintick::hwloc_detail {

// Owns an hwloc topology.
class Topology {
 public:
  explicit Topology(Devices devices);
  Topology(const Topology&) = delete;
  Topology& operator=(const Topology&) = delete;
  ~Topology() { hwloc_topology_destroy(handle_); }

  operator hwloc_topology_t() const { return handle_; }

  // Walks every depth: on an uneven machine a type can be at several, and hwloc's lookups fail.
  std::vector<hwloc_obj_t> list_objects(hwloc_obj_type_t type) const;

 private:
  hwloc_topology_t handle_ = nullptr;
};

CpuSet from_bitmap(hwloc_const_bitmap_t bitmap);

hwloc_obj_t find_ancestor(hwloc_obj_t object, hwloc_obj_type_t type);

}  // namespace pintick::hwloc_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/hwloc/topology.ipp"
#endif
