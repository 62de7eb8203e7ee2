// One fault per mode, and a healthy twin. Usage: planted MODE [STEP_COUNT]
// Prints the wall time of the loop. Each spin kernel runs for a known time, so the GPU's busy time
// is known.
#include <cuda_runtime.h>
#include <nvtx3/nvToolsExt.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "spin.cuh"

#define CHECK(call)                                                     \
  if (cudaError_t error = (call)) {                                     \
    std::fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(error)); \
    std::exit(1);                                                       \
  }

__global__ void scale(double* values, size_t count) {
  size_t index = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (index < count) values[index] = values[index] * 0.5 + 1;
}

static double get_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

__attribute__((noinline)) void assemble_on_host(double seconds) {
  volatile double sum = 0;
  for (double deadline = get_seconds() + seconds; get_seconds() < deadline;)
    for (int i = 0; i < 2000; ++i) sum = sum + i;
}

int main(int argc, char** argv) {
  const std::string mode = argc > 1 ? argv[1] : "healthy";
  const int step_count = argc > 2 ? std::atoi(argv[2]) : 200;
  const size_t count = 4 << 20, bytes = count * sizeof(double);
  const unsigned block_count = count / 256;
  double *device, *pinned, *managed = nullptr, *pageable = static_cast<double*>(std::malloc(bytes));
  std::memset(pageable, 1, bytes);
  CHECK(cudaMalloc(&device, bytes));
  CHECK(cudaMallocHost(&pinned, bytes));
  if (mode == "managed") CHECK(cudaMallocManaged(&managed, bytes));
  scale<<<block_count, 256>>>(device, count);
  spin<<<1, 32>>>(1000);
  CHECK(cudaDeviceSynchronize());

  const double start = get_seconds();
  for (int step = 0; step < step_count; ++step) {
    nvtxRangePushA("step");
    if (mode == "healthy") {
      spin<<<1056, 256>>>(5'000'000);
    } else if (mode == "tiny-kernels") {
      for (int i = 0; i < 1000; ++i) scale<<<1, 32>>>(device, 32);
    } else if (mode == "sync-each-kernel") {
      for (int i = 0; i < 500; ++i) {
        spin<<<1056, 256>>>(3'000);
        CHECK(cudaDeviceSynchronize());
      }
    } else if (mode == "host-bound") {
      spin<<<1056, 256>>>(1'000'000);
      CHECK(cudaDeviceSynchronize());
      nvtxRangePushA("assemble");
      assemble_on_host(0.004);
      nvtxRangePop();
    } else if (mode == "pageable" || mode == "pinned") {
      double* host = mode == "pinned" ? pinned : pageable;
      CHECK(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice));
      spin<<<1056, 256>>>(1'000'000);
      CHECK(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost));
    } else if (mode == "managed") {
      scale<<<block_count, 256>>>(managed, count);
      CHECK(cudaDeviceSynchronize());
      for (size_t i = 0; i < count; i += 512) managed[i] += 1;
    } else if (mode == "allocate-each-step") {
      double* scratch;
      CHECK(cudaMalloc(&scratch, 8 * bytes));
      scale<<<block_count, 256>>>(scratch, count);
      CHECK(cudaFree(scratch));
    } else if (mode == "small-grid") {
      spin<<<4, 128>>>(5'000'000);
    } else {
      std::fprintf(stderr, "unknown MODE '%s'\n", mode.c_str());
      return 2;
    }
    nvtxRangePop();
  }
  CHECK(cudaDeviceSynchronize());
  std::printf("%s: %d steps in %.4f s\n", mode.c_str(), step_count, get_seconds() - start);
}
