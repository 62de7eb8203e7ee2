#pragma once

#include <omp.h>
#include <algorithm>
#include <string>

#include "pintick/base/error.hpp"
#include "pintick/base/finite.hpp"
#include "pintick/kernels/node/validation.hpp"
#include "pintick/kernels/omp/stream_bench.hpp"

namespace pintick::omp {

template <class Visit>
void StreamBench::for_each_chunk(Visit visit) const {
#pragma omp parallel
  {
    const auto thread = static_cast<std::size_t>(omp_get_thread_num());
    const auto threads = static_cast<std::size_t>(omp_get_num_threads());
    constexpr std::size_t grain = 16;  // Two threads never share a cache line.
    const std::size_t grains = (count_ + grain - 1) / grain;
    visit(grains * thread / threads * grain,
          std::min(count_, grains * (thread + 1) / threads * grain));
  }
}

PINTICK_INLINE StreamBench::StreamBench(std::size_t array_bytes, kernels::Isa isa)
    : count_{array_bytes / sizeof(double)},
      isa_{isa},
      a_{array_bytes},
      b_{array_bytes + stagger * sizeof(double)},
      c_{array_bytes + 2 * stagger * sizeof(double)} {
  if (count_ == 0)
    throw Error{"array_bytes must be at least 8, got " + std::to_string(array_bytes)};
  node_detail::require_supported(isa);  // An exception may not leave a parallel region.
  for_each_chunk([this](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      // Integers, so that a fused and a plain multiply-add agree exactly.
      a()[i] = 0;
      b()[i] = static_cast<double>(i % 1021 + 1);
      c()[i] = static_cast<double>(i % 509 + 1);
    }
  });
}

PINTICK_INLINE void StreamBench::operator()(kernels::Stream loop, kernels::Stores stores) {
  for_each_chunk([&](std::size_t first, std::size_t last) {
    kernels::stream(loop, stores, last - first, a() + first, b() + first, c() + first, scalar,
                    isa_);
  });
}

PINTICK_INLINE Bytes StreamBench::work(kernels::Stream loop) const {
  return Bytes{arrays_of(loop) * static_cast<double>(count_ * sizeof(double))};
}

PINTICK_INLINE Findings StreamBench::check(kernels::Stream loop) {
  std::size_t error_count = 0;
  const node_detail::StreamArrays arrays{count_, a(), b(), c(), scalar};
  for_each_chunk([&](std::size_t first, std::size_t last) {
    std::size_t local_error_count = 0;
    for (std::size_t i = first; i < last; ++i) {
      local_error_count +=
          base_detail::is_exactly(arrays.a[i], node_detail::stream_element(loop, arrays, i)) ? 0
                                                                                             : 1;
      arrays.a[i] = 0;
    }
#pragma omp atomic
    error_count += local_error_count;
  });
  return node_detail::make_validation_findings(name(loop), error_count, count_, "elements");
}

}  // namespace pintick::omp
