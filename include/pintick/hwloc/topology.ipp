#pragma once

#include <utility>

#include "pintick/base/error.hpp"
#include "pintick/hwloc/topology.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::hwloc_detail {

PINTICK_INLINE Topology::Topology(Devices devices) {
  if (hwloc_topology_init(&handle_) != 0) {
    throw Error("hwloc_topology_init failed; build and run with the same hwloc version");
  }
  // Ranks in different cgroups must see the same machine, and the OS core may be outside ours.
  unsigned long flags = HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED;
#if HWLOC_API_VERSION >= 0x00020500
  flags |= HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING;
#endif
  hwloc_topology_set_flags(handle_, flags);
  if (devices == Devices::skip) return;
  hwloc_topology_set_io_types_filter(handle_, HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
  // These would start GPU runtimes or connect to displays. The PCI bus tells us enough.
  for (const char* name : {"gl", "opencl", "cuda", "levelzero"}) {
    hwloc_topology_set_components(handle_, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, name);
  }
}

PINTICK_INLINE std::vector<hwloc_obj_t> Topology::list_objects(hwloc_obj_type_t type) const {
  std::vector<hwloc_obj_t> objects;
  const int special = hwloc_get_type_depth(handle_, type);
  const bool normal = hwloc_obj_type_is_normal(type) != 0;
  const int end = normal ? hwloc_topology_get_depth(handle_) : special + 1;
  for (int depth = normal ? 0 : special; depth < end; ++depth) {
    for (hwloc_obj_t object = hwloc_get_obj_by_depth(handle_, depth, 0);
         object && object->type == type; object = object->next_cousin) {
      objects.push_back(object);
    }
  }
  return objects;
}

PINTICK_INLINE CpuSet from_bitmap(hwloc_const_bitmap_t bitmap) {
  std::vector<int> ids;
  for (int id = hwloc_bitmap_first(bitmap); id >= 0 && id < max_cpus;
       id = hwloc_bitmap_next(bitmap, id)) {
    ids.push_back(id);
  }
  return CpuSet(std::move(ids));
}

PINTICK_INLINE hwloc_obj_t find_ancestor(hwloc_obj_t object, hwloc_obj_type_t type) {
  while (object && object->type != type) object = object->parent;
  return object;
}

}  // namespace pintick::hwloc_detail
PINTICK_DETAIL_END_UNTIMED
