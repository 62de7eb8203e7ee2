#pragma once

#include <algorithm>
#include "pintick/clock/keep.hpp"
#include "pintick/kernels/node/fma_peak.hpp"
#include "pintick/kernels/node/simd/dispatch.hpp"
#include "pintick/kernels/node/simd/portable.hpp"

namespace pintick::node_detail {

// Multiply-adds on registers alone, in as many independent chains as a DGEMM tile has.
struct FmaBurst {
  static constexpr Index rounds = 50000;  // A tenth of a millisecond, so most bursts run unbroken.
  template <class Simd>
  static constexpr int chains = std::max(12, Simd::tile_vectors* Simd::tile_columns);

  template <class Simd>
  PINTICK_DETAIL_INLINE static void run(const double& seed) {
    typename Simd::Vector sums[chains<Simd>];
    PINTICK_DETAIL_UNROLL
    for (int i = 0; i < chains<Simd>; ++i) Simd::fill(sums[i], seed * (i + 1));
    for (Index round = 0; round < rounds; ++round) {
      // Each sum is both its factors, so nothing can be computed once and shared. With a constant
      // factor, -ffast-math would turn s + s f into s (1 + f), which is half the flops.
      PINTICK_DETAIL_UNROLL
      for (int i = 0; i < chains<Simd>; ++i) Simd::add_product(sums[i], sums[i], sums[i]);
    }
    PINTICK_DETAIL_UNROLL
    for (int i = 1; i < chains<Simd>; ++i) Simd::add(sums[0], sums[i]);
    double lanes[Simd::width];
    Simd::store(lanes, sums[0]);
    keep(lanes);
  }
};

PINTICK_INLINE double fma_burst(kernels::Isa isa) {
  return with_simd(isa, [](auto simd) {
    using Simd = decltype(simd);
    double seed = 1e-9;  // So small that the sums barely grow.
    keep(seed);
    Simd::template run<FmaBurst>(seed);
    return 2.0 * Simd::width * FmaBurst::chains<Simd> * FmaBurst::rounds;
  });
}

}  // namespace pintick::node_detail

namespace pintick::kernels {

PINTICK_INLINE double fma_peak(Isa isa) {
  return node_detail::measure_best_rate([isa] { return node_detail::fma_burst(isa); });
}

}  // namespace pintick::kernels
