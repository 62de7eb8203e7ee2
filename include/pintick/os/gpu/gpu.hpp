#pragma once

#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/process.hpp"

// GPU identity from the drivers, which are found at run time. They stay loaded, because
// dlclose is not safe on any of them.
namespace pintick::os_detail {

std::string format_pci_address(unsigned domain, unsigned bus, unsigned device, unsigned function);

// Some drivers write the domain with eight digits, and in capitals.
std::string format_pci_address(const std::string& address);

// Unless `start` is set, asks only the drivers that the application has loaded itself.
std::vector<Gpu> list_driver_gpus(bool start);

}  // namespace pintick::os_detail

namespace pintick {

// The GPUs of the first driver that has any, in the order of their device numbers. Starts that
// driver. Empty without one.
std::vector<Gpu> visible_gpus();

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/gpu/gpu.ipp"
#endif
