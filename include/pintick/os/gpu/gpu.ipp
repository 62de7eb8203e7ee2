#pragma once

#include <dlfcn.h>
#include <string_view>

#include <cstdint>
#include <initializer_list>

#include "pintick/base/parse.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/affinity/launch_mask.hpp"
#include "pintick/os/gpu/gpu.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

inline void* open_driver(std::initializer_list<const char*> names, bool start) {
  for (const int flags : {RTLD_NOLOAD, start ? 0 : RTLD_NOLOAD}) {
    for (const char* name : names) {
      if (void* driver = ::dlopen(name, RTLD_LAZY | flags)) return driver;
    }
  }
  return nullptr;
}

// As nvidia-smi writes it. Empty for all zeros, which is how a driver says that it has none.
inline std::string format_uuid(const unsigned char (&bytes)[16]) {
  std::string out = "GPU";
  bool known = false;
  for (int i = 0; i < 16; ++i) {
    out += text::format(i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-%02x" : "%02x", bytes[i]);
    known = known || bytes[i] != 0;
  }
  return known ? out : "";
}

// HIP's 16 bytes are the text that follows "GPU-" in rocminfo, or "XX" where a GPU has no UUID.
inline std::string format_hip_uuid(const unsigned char (&bytes)[16]) {
  const std::string written(bytes, bytes + 16);
  if (written.starts_with("XX")) return "";
  const bool digits = written.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos;
  return digits ? "GPU-" + written : format_uuid(bytes);
}

PINTICK_INLINE std::string format_pci_address(unsigned domain, unsigned bus, unsigned device,
                                              unsigned function) {
  return text::format("%04x:%02x:%02x.%x", domain, bus, device, function);
}

PINTICK_INLINE std::string format_pci_address(const std::string& address) {
  unsigned parts[4] = {};
  std::string_view input = address;
  for (int i = 0; i < 4; ++i) {
    const auto part =
        base_detail::parse_integer(base_detail::consume_until(input, i < 2 ? ':' : '.'), 16);
    if (!part) return "";
    parts[i] = static_cast<unsigned>(*part);
  }
  return format_pci_address(parts[0], parts[1], parts[2], parts[3]);
}

// HIP copies CUDA's driver interface, with another prefix. Every call returns 0 on success.
inline std::vector<Gpu> list_cuda_like_gpus(void* driver, const std::string& prefix, bool start) {
  if (!driver) return {};
  const bool cuda = prefix == "cu";
  const auto name = [&](const char* rest) { return prefix + rest; };
  const auto init = find_symbol<int(unsigned)>(driver, name("Init").c_str());
  const auto count_devices =
      find_symbol<int(int*)>(driver, cuda ? "cuDeviceGetCount" : "hipGetDeviceCount");
  const auto get = find_symbol<int(int*, int)>(driver, name("DeviceGet").c_str());
  const auto get_pci = find_symbol<int(char*, int, int)>(driver, name("DeviceGetPCIBusId").c_str());
  // Only the second version tells the MIG instances of one GPU apart.
  auto get_uuid = find_symbol<int(void*, int)>(driver, name("DeviceGetUuid_v2").c_str());
  if (!get_uuid) get_uuid = find_symbol<int(void*, int)>(driver, name("DeviceGetUuid").c_str());
  // HIP has this call too, but has deprecated it.
  const auto get_state =
      cuda ? find_symbol<int(int, unsigned*, int*)>(driver, "cuDevicePrimaryCtxGetState") : nullptr;
  int count = 0;
  if (!count_devices || (start && init && init(0) != 0) || count_devices(&count) != 0) return {};

  std::vector<Gpu> gpus;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    Gpu gpu{cuda ? "nvidia" : "amd"};
    int device = ordinal;
    if (get) get(&device, ordinal);
    unsigned char uuid[16] = {};
    if (get_uuid && get_uuid(uuid, device) == 0)
      gpu.uuid = cuda ? format_uuid(uuid) : format_hip_uuid(uuid);
    char address[32] = {};
    if (get_pci && get_pci(address, sizeof address - 1, device) == 0)
      gpu.pci = format_pci_address(address);
    unsigned flags = 0;
    int active = 0;
    gpu.in_use = get_state && get_state(device, &flags, &active) == 0 && active != 0;
    gpus.push_back(gpu);
  }
  return gpus;
}

// ze_device_properties_t and ze_pci_ext_properties_t, with the fields that we skip as padding.
struct ZeDeviceProperties {
  int structure_type = 0x3;
  void* next = nullptr;
  unsigned char skipped[80] = {};
  unsigned char uuid[16] = {};
  char name[256] = {};
};
struct ZePciProperties {
  int structure_type = 0x10008;
  void* next = nullptr;
  std::uint32_t address[4] = {};
  std::int64_t speed[2] = {};
};

template <class List>
std::vector<void*> list_ze_handles(List list) {
  std::uint32_t count = 0;
  if (list(&count, nullptr) != 0) return {};
  std::vector<void*> handles(count);
  if (count == 0 || list(&count, handles.data()) != 0) return {};
  return handles;
}

inline std::vector<Gpu> list_level_zero_gpus(void* loader, bool start) {
  if (!loader) return {};
  constexpr std::uint32_t gpus_only = 1;
  const auto init = find_symbol<int(std::uint32_t)>(loader, "zeInit");
  const auto list_drivers = find_symbol<int(std::uint32_t*, void**)>(loader, "zeDriverGet");
  const auto list_devices = find_symbol<int(void*, std::uint32_t*, void**)>(loader, "zeDeviceGet");
  const auto describe = find_symbol<int(void*, void*)>(loader, "zeDeviceGetProperties");
  const auto locate = find_symbol<int(void*, void*)>(loader, "zeDevicePciGetPropertiesExt");
  if (!init || !list_drivers || !list_devices || !describe || (start && init(gpus_only) != 0))
    return {};

  std::vector<Gpu> gpus;
  for (void* driver : list_ze_handles(list_drivers)) {
    const auto devices = [&](std::uint32_t* count, void** out) {
      return list_devices(driver, count, out);
    };
    for (void* device : list_ze_handles(devices)) {
      Gpu gpu{"intel"};
      ZeDeviceProperties properties;
      if (describe(device, &properties) == 0) gpu.uuid = format_uuid(properties.uuid);
      ZePciProperties bus;
      if (locate && locate(device, &bus) == 0) {
        gpu.pci =
            format_pci_address(bus.address[0], bus.address[1], bus.address[2], bus.address[3]);
      }
      gpus.push_back(gpu);
    }
  }
  return gpus;
}

PINTICK_INLINE std::vector<Gpu> list_driver_gpus(bool start) {
  std::vector<Gpu> gpus = list_cuda_like_gpus(open_driver({"libcuda.so.1"}, start), "cu", start);
  if (!gpus.empty()) return gpus;
  const auto hip = {"libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"};
  gpus = list_cuda_like_gpus(open_driver(hip, start), "hip", start);
  if (!gpus.empty()) return gpus;
  return list_level_zero_gpus(open_driver({"libze_loader.so.1"}, start), start);
}

}  // namespace pintick::os_detail

namespace pintick {

PINTICK_INLINE std::vector<Gpu> visible_gpus() { return os_detail::list_driver_gpus(true); }

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
