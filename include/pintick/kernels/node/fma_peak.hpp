#pragma once

#include "pintick/base/config.hpp"
#include "pintick/clock/stopwatch.hpp"
#include "pintick/kernels/node/isa.hpp"

namespace pintick::node_detail {

// Runs one burst and returns its flops.
double fma_burst(kernels::Isa isa);

// The best rate of `burst`, which returns its flops, over at least three calls and 20 ms.
template <class Burst>
double measure_best_rate(Burst burst) {
  double best = 0;
  const Stopwatch total;
  for (int calls = 0; calls < 3 || total.seconds() < 0.02; ++calls) {
    const Stopwatch watch;
    const double flops = burst();
    if (const double rate = flops / watch.seconds(); rate > best) best = rate;
  }
  return best;
}

}  // namespace pintick::node_detail

namespace pintick::kernels {

// The most flop/s that the calling thread reaches with no memory traffic. Takes 20 ms. Throws Error
// for an unsupported `isa`.
double fma_peak(Isa isa = best_isa());

}  // namespace pintick::kernels

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/node/fma_peak.ipp"
#endif
