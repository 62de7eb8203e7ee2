#pragma once

#include <omp.h>

#include "pintick/kernels/node/fma_peak.hpp"
#include "pintick/kernels/omp/dgemm_bench.hpp"

namespace pintick::omp {

PINTICK_INLINE double fma_peak(kernels::Isa isa) {
  node_detail::require_supported(isa);  // An exception may not leave the parallel region.
  return node_detail::measure_best_rate([isa] {
    double flops = 0;
#pragma omp parallel reduction(+ : flops)
    for (int burst = 0; burst < 8; ++burst) flops += node_detail::fma_burst(isa);
    return flops;
  });
}

PINTICK_INLINE Flops DgemmBench::work() const {
  const auto n = static_cast<double>(n_);
  return Flops{2 * n * n * n};
}

}  // namespace pintick::omp
