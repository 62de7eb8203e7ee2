#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/topology/levels.hpp"

// The operations on lists of CPUs that all of the placement code is written in.
namespace pintick::placement_detail {

using topology_detail::below;
using topology_detail::compact_order;
using topology_detail::count_cores;
using topology_detail::Cpus;
using topology_detail::domains_of;
using topology_detail::id_at;
using topology_detail::ids_of;
using topology_detail::Level;
using topology_detail::only;
using topology_detail::physical_order;
using topology_detail::runs;
using topology_detail::sorted_by;
using topology_detail::SortKey;
using topology_detail::union_of;
using topology_detail::widened;

// One list for each core, NUMA node or other domain, in the order of the domains' ids.
std::vector<Cpus> grouped_by(const Cpus& cpus, Level level);

}  // namespace pintick::placement_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/placement/cpu_lists.ipp"
#endif
