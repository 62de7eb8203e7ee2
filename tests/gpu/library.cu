// Prints each GPU's identity, and the time of a 1 ms kernel with and without Wait.
#include <cuda_runtime.h>

#include <cstdio>

#include "pintick/pintick.hpp"
#include "spin.cuh"

int main() {
  for (const pintick::Gpu& gpu : pintick::visible_gpus())
    std::printf("gpu %s %s\n", gpu.uuid.c_str(), gpu.pci.c_str());
  pintick::Loop loop{pintick::MonotonicClock{}, pintick::NoSync{}, pintick::ForSamples{50}};
  const auto launch = [] { spin<<<1, 32>>>(1'000'000); };
  pintick::print(loop.run("launch only", launch, pintick::Setup{cudaDeviceSynchronize}));
  pintick::print(loop.run("with Wait", launch, pintick::Wait{cudaDeviceSynchronize}));
  return cudaGetLastError();
}
