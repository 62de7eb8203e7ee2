#pragma once

#include <algorithm>
#include <cstdint>

#include "pintick/kernels/node/simd/dispatch.hpp"
#include "pintick/kernels/node/stream.hpp"

namespace pintick::kernels {

PINTICK_INLINE const char* name(Stream loop) {
  constexpr const char* names[] = {"copy", "scale", "add", "triad"};
  return names[static_cast<int>(loop)];
}

PINTICK_INLINE bool has_non_temporal_stores(Isa isa) {
  return node_detail::with_simd(isa,
                                [](auto simd) { return decltype(simd)::has_non_temporal_stores; });
}

}  // namespace pintick::kernels

namespace pintick::node_detail {

PINTICK_INLINE double stream_element(kernels::Stream loop, const StreamArrays& arrays,
                                     std::size_t i) {
  if (loop == kernels::Stream::copy) return arrays.b[i];
  if (loop == kernels::Stream::scale) return arrays.s * arrays.b[i];
  return arrays.b[i] + (loop == kernels::Stream::add ? 1 : arrays.s) * arrays.c[i];
}

template <kernels::Stream loop, kernels::Stores stores>
struct StreamLoop {
  static constexpr std::size_t step = 16;

  template <class Simd>
  PINTICK_DETAIL_INLINE static void run(const StreamArrays& input) {
    const StreamArrays arrays = input;
    // Non-temporal stores must be aligned, and are fast only on whole cache lines.
    const std::size_t misaligned =
        -reinterpret_cast<std::uintptr_t>(arrays.a) % 64 / sizeof(double);
    const std::size_t head = std::min(arrays.count, misaligned);
    // Two halves at once give the prefetchers twice the streams, and so more loads in flight.
    const std::size_t half = (arrays.count - head) / (2 * step) * step;
    for (std::size_t i = 0; i < head; ++i) arrays.a[i] = stream_element(loop, arrays, i);
    for (std::size_t i = head; i < head + half; i += step) {
      one_step<Simd>(arrays, i);
      one_step<Simd>(arrays, i + half);
    }
    for (std::size_t i = head + 2 * half; i < arrays.count; ++i) {
      arrays.a[i] = stream_element(loop, arrays, i);
    }
    if constexpr (stores == kernels::Stores::non_temporal) Simd::finish_stores();
  }

  template <class Simd>
  PINTICK_DETAIL_INLINE static void one_step(const StreamArrays& arrays, std::size_t first) {
    using kernels::Stream;
    typename Simd::Vector scalar;
    Simd::fill(scalar, arrays.s);
    PINTICK_DETAIL_UNROLL
    for (std::size_t lane = 0; lane < step; lane += Simd::width) {
      const std::size_t i = first + lane;
      typename Simd::Vector value;
      Simd::load(value, arrays.b + i);
      if constexpr (loop == Stream::scale) Simd::multiply(value, scalar);
      if constexpr (arrays_of(loop) == 3) {
        typename Simd::Vector other;
        Simd::load(other, arrays.c + i);
        if constexpr (loop == Stream::add) Simd::add(value, other);
        if constexpr (loop == Stream::triad) Simd::add_product(value, scalar, other);
      }
      if constexpr (stores == kernels::Stores::plain) {
        Simd::store(arrays.a + i, value);
      } else {
        Simd::store_non_temporal(arrays.a + i, value);
      }
    }
  }
};

template <kernels::Stream loop>
void run_stream(kernels::Stores stores, const StreamArrays& arrays, kernels::Isa isa) {
  using kernels::Stores;
  with_simd(isa, [&](auto simd) {
    using Simd = decltype(simd);
    if (stores == Stores::plain) return Simd::template run<StreamLoop<loop, Stores::plain>>(arrays);
    Simd::template run<StreamLoop<loop, Stores::non_temporal>>(arrays);
  });
}

}  // namespace pintick::node_detail

namespace pintick::kernels {

PINTICK_INLINE void stream(Stream loop, Stores stores, std::size_t count, double* a,
                           const double* b, const double* c, double s, Isa isa) {
  const node_detail::StreamArrays arrays{count, a, b, c, s};
  switch (loop) {
    case Stream::copy:
      return node_detail::run_stream<Stream::copy>(stores, arrays, isa);
    case Stream::scale:
      return node_detail::run_stream<Stream::scale>(stores, arrays, isa);
    case Stream::add:
      return node_detail::run_stream<Stream::add>(stores, arrays, isa);
    case Stream::triad:
      return node_detail::run_stream<Stream::triad>(stores, arrays, isa);
  }
}

}  // namespace pintick::kernels
