#pragma once

#include <cstddef>

#include "pintick/base/config.hpp"
#include "pintick/kernels/node/buffer.hpp"
#include "pintick/kernels/node/isa.hpp"
#include "pintick/kernels/node/stream.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/result.hpp"

namespace pintick::omp {

// STREAM on the team. Each thread works on the part of the arrays that it touched first, so make
// this after pinning and keep the team's size.
class StreamBench {
 public:
  // STREAM's rule: an array is four times the last-level caches that its user has, if known.
  static std::size_t array_bytes_for(std::size_t cache_bytes) {
    return cache_bytes == 0 ? std::size_t{256} << 20 : 4 * cache_bytes;
  }

  explicit StreamBench(std::size_t array_bytes, kernels::Isa isa = kernels::best_isa());

  void operator()(kernels::Stream loop, kernels::Stores stores);

  Bytes work(kernels::Stream loop) const;

  // `validation-failed` unless every element is `loop`'s result. Clears the answer, so that the
  // next check cannot pass on it.
  Findings check(kernels::Stream loop);

  // Times one of the loops with `timer`, a `Loop`, and checks this process's result.
  template <class Loop>
  Result measure(Loop&& timer, kernels::Stream loop = kernels::Stream::triad,
                 kernels::Stores stores = kernels::Stores::non_temporal) {
    Result result = timer.run(name(loop), work(loop), [&] { (*this)(loop, stores); });
    for (const Finding& finding : check(loop)) result.findings.push_back(finding);
    return result;
  }

 private:
  static constexpr double scalar = 3;
  // Arrays at the same page offset would compete for the same cache sets.
  static constexpr std::size_t stagger = 168;

  double* a() const { return a_.as<double>(); }
  double* b() const { return b_.as<double>() + stagger; }
  double* c() const { return c_.as<double>() + 2 * stagger; }

  template <class Visit>
  void for_each_chunk(Visit visit) const;

  std::size_t count_;
  kernels::Isa isa_;
  node_detail::Buffer a_, b_, c_;
};

}  // namespace pintick::omp

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/omp/stream_bench.ipp"
#endif
