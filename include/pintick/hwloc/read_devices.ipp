#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "pintick/base/read_file.hpp"
#include "pintick/hwloc/read_devices.hpp"
#include "pintick/os/gpu/gpu.hpp"
#include "pintick/records/layout.hpp"
#include "pintick/topology/levels.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::hwloc_detail {

// The name of the first operating-system device of this type, or empty.
inline std::string find_os_device(hwloc_obj_t pci, hwloc_obj_osdev_type_t type,
                                  const std::string& prefix = "") {
  for (hwloc_obj_t child = pci->io_first_child; child; child = child->next_sibling) {
    if (child->type == HWLOC_OBJ_OS_DEVICE && child->attr->osdev.type == type && child->name &&
        std::string_view(child->name).starts_with(prefix)) {
      return child->name;
    }
  }
  return "";
}

// The first port whose state is "active". 0 if hwloc gives no states, and -1 if none is active.
inline int find_active_port(hwloc_obj_t pci) {
  int found = 0;
  for (hwloc_obj_t child = pci->io_first_child; child; child = child->next_sibling) {
    for (int port = 1; const char* state = hwloc_obj_get_info_by_name(
                           child, ("Port" + std::to_string(port) + "State").c_str());
         ++port) {
      if (*state == '4') return port;
      found = -1;
    }
  }
  return found;
}

inline bool is_link_down(const Topology& topology, const std::string& interface) {
  return hwloc_topology_is_thissystem(topology) != 0 &&
         base_detail::read_file("/sys/class/net/" + interface + "/operstate") == "down\n";
}

// Empty for anything but a GPU that can compute: servers also have a VGA chip for their console.
inline std::string get_gpu_vendor(hwloc_obj_t pci) {
  const unsigned id = pci->attr->pcidev.vendor_id;
  const unsigned kind = pci->attr->pcidev.class_id;
  const char* vendor = id == 0x10DE ? "nvidia" : id == 0x1002 ? "amd" : id == 0x8086 ? "intel" : "";
  const bool vga = kind == 0x0300;
  const bool headless = (kind >> 8 == 0x03 && !vga) || (kind == 0x1200 && id == 0x1002);
  const bool computes = id == 0x10DE || !find_os_device(pci, HWLOC_OBJ_OSDEV_COPROC).empty() ||
                        (id == 0x1002 && !find_os_device(pci, HWLOC_OBJ_OSDEV_GPU, "r").empty());
  return headless || (vga && computes) ? vendor : "";
}

PINTICK_INLINE void read_devices(const Topology& topology, Machine& machine) {
  std::vector<Device> found[3];  // GPUs, fabric adapters, other adapters.
  std::vector<topology_detail::SortKey> keys[3];
  for (hwloc_obj_t pci : topology.list_objects(HWLOC_OBJ_PCI_DEVICE)) {
    const auto& bus = pci->attr->pcidev;
    std::string fabric = find_os_device(pci, HWLOC_OBJ_OSDEV_OPENFABRICS);
    // Slingshot adapters are ordinary network devices.
    if (fabric.empty()) fabric = find_os_device(pci, HWLOC_OBJ_OSDEV_NETWORK, "hs");
    const std::string names[3] = {get_gpu_vendor(pci), fabric,
                                  find_os_device(pci, HWLOC_OBJ_OSDEV_NETWORK)};
    for (std::size_t list = 0; list < 3; ++list) {
      if (names[list].empty()) continue;
      const int port = list == 1 ? find_active_port(pci) : 0;
      if (port < 0 || (list > 0 && is_link_down(topology, names[list]))) continue;
      const auto domain = static_cast<int>(bus.domain);
      const Device device{names[list],
                          os_detail::format_pci_address(bus.domain, bus.bus, bus.dev, bus.func),
                          from_bitmap(hwloc_get_non_io_ancestor_obj(topology, pci)->cpuset), port};
      // The vendors' own tools number GPUs in bus order. Adapters go in the order of their CPUs.
      const int first_local_cpu = list == 0 || device.cpus.empty() ? 0 : device.cpus.front();
      keys[list].push_back(
          {{first_local_cpu, domain, bus.bus, bus.dev, bus.func}, found[list].size()});
      found[list].push_back(device);
      break;
    }
  }
  machine.gpus = topology_detail::sorted_by(found[0], keys[0]);
  const std::size_t adapters = found[1].empty() ? 2 : 1;
  machine.nics = topology_detail::sorted_by(found[adapters], keys[adapters]);
}

}  // namespace pintick::hwloc_detail
PINTICK_DETAIL_END_UNTIMED
