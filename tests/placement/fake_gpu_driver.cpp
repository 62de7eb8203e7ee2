// Stands in for the CUDA, HIP and Level Zero drivers, on a host with 16 GPUs that differ only in
// their UUID and PCI domain. CUDA_VISIBLE_DEVICES narrows them for all three, and HIP's own
// variables for HIP.
// FAKE_GPU_CONTEXT is the device in use, FAKE_GPU_NO_UUID hides the UUIDs, FAKE_GPU_STUB fails.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <sstream>
#include <string>
#include <vector>

namespace {

bool through_hip = false;

void narrow(std::vector<int>& gpus, const char* variable) {
  const char* list = std::getenv(variable);
  if (!list) return;
  std::vector<int> kept;
  std::istringstream entries(list);
  for (std::string entry; std::getline(entries, entry, ',');) {
    // Older drivers list the first MIG instance alone.
    const bool instance = entry.compare(0, 4, "MIG-") == 0;
    kept.push_back(gpus.at(std::stoul(entry.substr(instance ? 4 : 0))));
    if (instance) break;
  }
  gpus = kept;
}

std::vector<int> visible() {
  std::vector<int> gpus(16);
  std::iota(gpus.begin(), gpus.end(), 0);
  if (through_hip) narrow(gpus, "ROCR_VISIBLE_DEVICES");
  const bool own_variable = through_hip && std::getenv("HIP_VISIBLE_DEVICES");
  narrow(gpus, own_variable ? "HIP_VISIBLE_DEVICES" : "CUDA_VISIBLE_DEVICES");
  return gpus;
}

int count() { return static_cast<int>(visible().size()); }
int physical(int device) { return visible().at(static_cast<std::size_t>(device)); }

int handles[16];
int ordinal_of(void* handle) { return static_cast<int>(static_cast<int*>(handle) - handles); }

}  // namespace

extern "C" {

int cuInit(unsigned) { return std::getenv("FAKE_GPU_STUB") ? 34 : 0; }
int cuDeviceGetCount(int* devices) {
  *devices = count();
  return 0;
}
int cuDeviceGet(int* device, int ordinal) {
  *device = ordinal;
  return 0;
}
int cuDeviceGetUuid_v2(unsigned char* uuid, int device) {
  if (std::getenv("FAKE_GPU_NO_UUID")) return 801;
  std::memset(uuid, 0xAB, 16);
  uuid[15] = static_cast<unsigned char>(physical(device));
  return 0;
}
int cuDeviceGetPCIBusId(char* address, int length, int device) {
  std::snprintf(address, static_cast<std::size_t>(length), "%08X:C1:00.0", physical(device));
  return 0;
}
int cuDevicePrimaryCtxGetState(int device, unsigned*, int* active) {
  const char* context = std::getenv("FAKE_GPU_CONTEXT");
  *active = context && std::atoi(context) == device ? 1 : 0;
  return 0;
}

int hipInit(unsigned flags) {
  through_hip = true;
  return cuInit(flags);
}
int hipGetDeviceCount(int* devices) { return cuDeviceGetCount(devices); }
int hipDeviceGet(int* device, int ordinal) { return cuDeviceGet(device, ordinal); }
int hipDeviceGetUuid(unsigned char* uuid, int device) {
  char written[17] = "XX";
  if (!std::getenv("FAKE_GPU_NO_UUID"))
    std::snprintf(written, sizeof written, "abababab%08x", physical(device));
  std::memcpy(uuid, written, 16);
  return 0;
}
int hipDeviceGetPCIBusId(char* address, int length, int device) {
  return cuDeviceGetPCIBusId(address, length, device);
}

int zeInit(unsigned flags) { return cuInit(flags); }
int zeDriverGet(std::uint32_t* drivers, void** out) {
  *drivers = 1;
  if (out) *out = handles;
  return 0;
}
int zeDeviceGet(void*, std::uint32_t* devices, void** out) {
  *devices = static_cast<std::uint32_t>(count());
  for (int i = 0; out && i < count(); ++i) out[i] = handles + i;
  return 0;
}
// The offsets are those of `uuid` and `address` in ze_api.h.
int zeDeviceGetProperties(void* device, unsigned char* properties) {
  return cuDeviceGetUuid_v2(properties + 96, ordinal_of(device));
}
int zeDevicePciGetPropertiesExt(void* device, unsigned char* properties) {
  const int address[4] = {physical(ordinal_of(device)), 0xC1, 0, 0};
  std::memcpy(properties + 16, address, sizeof address);
  return 0;
}
}
