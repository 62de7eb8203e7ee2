#pragma once

#include <algorithm>

#include "pintick/kernels/node/gemm/flat_tile.hpp"
#include "pintick/kernels/node/gemm/multiply_strip.hpp"
#include "pintick/kernels/node/gemm/pack.hpp"
#include "pintick/kernels/node/gemm/product.hpp"
#include "pintick/kernels/node/gemm/strip.hpp"
#include "pintick/kernels/node/gemm/tile.hpp"
#include "pintick/kernels/node/simd/portable.hpp"

namespace pintick::node_detail {

// A product with no transposes, and workspace for one vector of rows of A, with one more column.
struct SmallProduct {
  const Product& product;
  double* packed_a;
};

// Reads A and B in place, as they stay in the nearest caches anyway. Only the rows past the
// last whole vector are packed, as they need padding. A call for each strip would cost 1% here.
template <int Parts>
struct MultiplySmall {
  template <class Simd>
  PINTICK_DETAIL_INLINE static void run(const SmallProduct& small) {
    const Product& p = small.product;
    const Index last_rows = p.m % Simd::width;
    const Index whole_rows = p.m - last_rows;
    const bool flat = Parts == 1 && last_rows <= flat_side;
    const Packing packing{last_rows, p.k, p.a.from(whole_rows, 0), small.packed_a};
    if (last_rows > 0 && flat) Simd::template run<PackFlatTile>(packing);
    if (last_rows > 0 && !flat) Simd::template run<PackA>(packing);

    Strip last =
        strip_in_place(p.rows(whole_rows, last_rows), 0, Simd::tile_columns, small.packed_a);
    Strip whole = strip_in_place(p.rows(0, whole_rows), 0, Simd::tile_columns, nullptr);
    for (Index column = 0; column < p.n; column += Simd::tile_columns) {
      whole.b = p.b.from(column, 0).data;
      whole.c = p.c + column * p.ldc;
      whole.columns = last.columns = std::min<Index>(Simd::tile_columns, p.n - column);
      if (whole.columns > Simd::tile_columns - 2) {
        multiply_whole<Simd, Simd::tile_vectors>(whole, 0);
      } else {
        // A copy, so that `whole` can stay in registers.
        multiply_narrowest<Simd, Parts>(Strip{whole});
      }
      if (last_rows > 0) {
        last.b = whole.b;
        last.c = whole.c + whole_rows;
        flat ? Simd::template run<MultiplyFlatTile>(last) : multiply_narrowest<Simd, Parts>(last);
      }
    }
  }

 private:
  template <class Simd, int Vectors>
  PINTICK_DETAIL_INLINE static void multiply_whole(const Strip& strip, Index row) {
    constexpr int height = Vectors * Simd::width;
    for (; row + height <= strip.rows; row += height) {
      Tile<Simd, Parts, Vectors, Simd::tile_columns, Operands::any_a>::multiply(strip, row, height,
                                                                                strip.b);
      if (Vectors < Simd::tile_vectors) return;
    }
    if constexpr (Vectors > 1) multiply_whole<Simd, Vectors - 1>(strip, row);
  }
};

}  // namespace pintick::node_detail
