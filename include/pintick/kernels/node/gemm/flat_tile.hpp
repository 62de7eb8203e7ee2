#pragma once

#include <algorithm>

#include "pintick/kernels/node/gemm/pack.hpp"
#include "pintick/kernels/node/gemm/strip.hpp"
#include "pintick/kernels/node/gemm/write_tile.hpp"
#include "pintick/kernels/node/simd/portable.hpp"

namespace pintick::node_detail {

// Real rows that fill at most half a vector would waste the other half. In the flat tile each half
// of a vector holds consecutive terms of one row, so two vectors hold a square of A.
constexpr int flat_side = 4;

struct PackFlatTile {
  template <class Simd>
  PINTICK_DETAIL_INLINE static void run(const Packing& packing) {
    static_assert(Simd::width == 2 * flat_side);
    const auto [rows, depth, from, to] = packing;
    for (Index p = 0; p < depth; p += flat_side) {
      typename Simd::Vector terms[flat_side];
      PINTICK_DETAIL_UNROLL
      for (int t = 0; t < flat_side; ++t) {
        Simd::fill(terms[t], 0);
        if (p + t < depth) Simd::load_first(terms[t], from.from(0, p + t).data, rows);
      }
      Simd::join_halves(terms[0], terms[1]);
      Simd::join_halves(terms[2], terms[3]);
      Simd::transpose_halves(terms[0], terms[2]);
      Simd::store(to + p * flat_side, terms[0]);
      Simd::store(to + p * flat_side + Simd::width, terms[2]);
    }
  }
};

// A strip of such rows, with B in place.
struct MultiplyFlatTile {
  template <class Simd>
  PINTICK_DETAIL_INLINE static void run(const Strip& strip) {
    constexpr int columns = Simd::tile_columns;
    typename Simd::Vector sums[columns][1];
    typename Simd::Vector lower_sums[columns];
    const double* b[columns];
    PINTICK_DETAIL_UNROLL
    for (int j = 0; j < columns; ++j) {
      Simd::fill(sums[j][0], 0);
      Simd::fill(lower_sums[j], 0);
      b[j] = strip.b + std::min<Index>(j, strip.columns - 1) * strip.ldb;
    }

    typename Simd::Vector upper;
    typename Simd::Vector lower;
    typename Simd::Vector of_b;
    Index p = 0;
    for (; p + flat_side <= strip.depth; p += flat_side) {
      Simd::load_aligned(upper, strip.packed_a + p * flat_side);
      Simd::load_aligned(lower, strip.packed_a + p * flat_side + Simd::width);
      PINTICK_DETAIL_UNROLL
      for (int j = 0; j < columns; ++j) {
        Simd::fill_halves(of_b, b[j] + p);
        Simd::add_product(sums[j][0], upper, of_b);
        Simd::add_product(lower_sums[j], lower, of_b);
      }
    }
    if (p < strip.depth) {
      Simd::load_aligned(upper, strip.packed_a + p * flat_side);
      Simd::load_aligned(lower, strip.packed_a + p * flat_side + Simd::width);
      PINTICK_DETAIL_UNROLL
      for (int j = 0; j < columns; ++j) {
        Simd::load_first(of_b, b[j] + p, strip.depth - p);
        Simd::join_halves(of_b, of_b);
        Simd::add_product(sums[j][0], upper, of_b);
        Simd::add_product(lower_sums[j], lower, of_b);
      }
    }

    PINTICK_DETAIL_UNROLL
    for (int j = 0; j < columns; ++j) {
      Simd::transpose_halves(sums[j][0], lower_sums[j]);
      Simd::add(sums[j][0], lower_sums[j]);
      Simd::add_halves(sums[j][0]);
    }
    WriteTile<Simd, 1, 1, columns, 1>::write(sums, strip, 0,
                                             std::min<Index>(strip.rows, flat_side));
  }
};

}  // namespace pintick::node_detail
