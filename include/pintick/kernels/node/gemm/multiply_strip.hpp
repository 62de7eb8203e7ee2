#pragma once

#include <algorithm>

#include "pintick/kernels/node/gemm/strip.hpp"
#include "pintick/kernels/node/gemm/tile.hpp"
#include "pintick/kernels/node/simd/portable.hpp"

namespace pintick::node_detail {

// How the edge tiles of a strip read their operands. To compile less, they serve both a packed A
// and one in place.
template <class Simd>
constexpr Operands edge_operands = Simd::small_a > 0 ? Operands::any_a : Operands::b_in_place;

// The rows below the last full tile of a strip, in as few vectors as hold them.
template <int Parts, int Vectors, int Columns, Operands operands>
struct MultiplyLastRows {
  template <class Simd>
  PINTICK_DETAIL_INLINE static void run(const Strip& strip) {
    const Index rows = strip.rows % (Simd::tile_vectors * Simd::width);
    Tile<Simd, Parts, Vectors, Columns, operands>::multiply(strip, strip.rows - rows, rows,
                                                            strip.b);
  }

  template <class Simd>
  PINTICK_DETAIL_INLINE static void choose(const Strip& strip, Index rows) {
    if constexpr (Vectors > 1) {
      using Lower = MultiplyLastRows<Parts, Vectors - 1, Columns, operands>;
      if (rows <= (Vectors - 1) * Simd::width) return Lower::template choose<Simd>(strip, rows);
    }
    Simd::template run<MultiplyLastRows>(strip);
  }
};

// A whole strip of at most `Columns` columns. One that packs A takes only full tiles.
template <int Parts, int Columns, Operands operands>
struct MultiplyStrip {
  template <class Simd>
  PINTICK_DETAIL_INLINE static void run(const Strip& input) {
    const Strip strip = input;  // A copy cannot alias C, so its fields are read only once.
    constexpr int height = Simd::tile_vectors * Simd::width;
    // A narrow strip is rare. To compile less, its loop also takes a last tile that lacks only
    // lanes.
    constexpr bool narrow = Columns < Simd::tile_columns;
    const Index tiles = (strip.rows + (narrow ? Simd::width - 1 : 0)) / height;
    for (Index tile = 0; tile < tiles; ++tile) {
      // Each of the last tiles fetches one column's worth of the next strip of B.
      const Index part = Columns - (tiles - tile);
      const Index half = part % Parts;
      const double* const prefetch_address =
          part < 0 ? strip.b : strip.next_b + (part - half) * strip.ldb + half * strip.depth;
      const Index rows = narrow ? std::min<Index>(height, strip.rows - tile * height) : height;
      Tile<Simd, Parts, Simd::tile_vectors, Columns, operands>::multiply(strip, tile * height, rows,
                                                                         prefetch_address);
    }
    if constexpr (operands != Operands::packing_a) {
      constexpr Operands rest = operands == Operands::packed ? operands : edge_operands<Simd>;
      using LastRows =
          MultiplyLastRows<Parts, Simd::tile_vectors - (narrow ? 1 : 0), Columns, rest>;
      const Index rows = strip.rows - tiles * height;
      if (rows > 0) LastRows::template choose<Simd>(input, rows);
    }
  }
};

// A strip with B in place, in the narrowest tile that holds it: small products are mostly edge.
// The widest of these tiles needs A packed.
template <class Simd, int Parts, int Columns = Simd::tile_columns>
void multiply_narrowest(const Strip& strip) {
  if constexpr (Columns > 2 && !Simd::is_fallback) {
    if (strip.columns <= Columns - 2) return multiply_narrowest<Simd, Parts, Columns - 2>(strip);
  }
  if constexpr (Columns < Simd::tile_columns) {
    Simd::template run<MultiplyStrip<Parts, Columns, edge_operands<Simd>>>(strip);
  } else {
    Simd::template run<MultiplyStrip<Parts, Columns, Operands::b_in_place>>(strip);
  }
}

}  // namespace pintick::node_detail
