// Times kernels of known duration in four ways. Prints the median in microseconds, and the quartile
// range. The gate needs no device code: the stream waits on a word of host memory until all work is
// queued.
#include <cuda.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

#include "spin.cuh"

static double get_microseconds() {
  return std::chrono::duration<double, std::micro>(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

template <class Sampler>
void print_median(const char* method, Sampler take_sample) {
  std::vector<double> samples;
  take_sample();
  const double start = get_microseconds();
  for (int i = 0; i < 101; ++i) samples.push_back(take_sample());
  std::sort(samples.begin(), samples.end());
  std::printf("  %-22s %9.2f  (%.2f to %.2f)  101 samples in %.1f ms\n", method, samples[50],
              samples[25], samples[75], (get_microseconds() - start) / 1000);
}

int main() {
  cudaStream_t stream;
  cudaEvent_t begin, end;
  unsigned* gate;
  cudaStreamCreate(&stream);
  cudaEventCreate(&begin);
  cudaEventCreate(&end);
  cudaHostAlloc(&gate, sizeof *gate, cudaHostAllocMapped);
  *gate = 0;
  unsigned generation = 0;

  auto time_with_events = [&](unsigned long long duration_ns, int launch_count, bool is_gated) {
    if (is_gated)
      if (CUresult error = cuStreamWaitValue32(stream, CUdeviceptr(gate), ++generation,
                                               CU_STREAM_WAIT_VALUE_GEQ))
        std::printf("cuStreamWaitValue32: %d\n", error);
    cudaEventRecord(begin, stream);
    for (int i = 0; i < launch_count; ++i) spin<<<1, 32, 0, stream>>>(duration_ns);
    cudaEventRecord(end, stream);
    __atomic_store_n(gate, generation, __ATOMIC_RELEASE);
    cudaEventSynchronize(end);
    float milliseconds;
    cudaEventElapsedTime(&milliseconds, begin, end);
    return 1000.0 * milliseconds / std::max(launch_count, 1);
  };

  // A kernel's first launch loads its module, which waits for the device: behind a closed gate that
  // is a deadlock.
  spin<<<1, 32, 0, stream>>>(0);
  cudaDeviceSynchronize();
  print_median("two events, no kernel", [&] { return time_with_events(0, 0, true); });
  for (unsigned long long duration_ns : {2'000, 10'000, 100'000}) {
    std::printf("kernel of %llu us\n", duration_ns / 1000);
    print_median("host clock and sync", [&] {
      const double start = get_microseconds();
      spin<<<1, 32, 0, stream>>>(duration_ns);
      cudaDeviceSynchronize();
      return get_microseconds() - start;
    });
    print_median("events", [&] { return time_with_events(duration_ns, 1, false); });
    print_median("gated events", [&] { return time_with_events(duration_ns, 1, true); });
    print_median("gated batch of 32", [&] { return time_with_events(duration_ns, 32, true); });
  }
  std::printf("last error: %s\n", cudaGetErrorString(cudaGetLastError()));
}
