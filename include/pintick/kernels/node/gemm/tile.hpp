#pragma once

#include <algorithm>

#include "pintick/kernels/node/gemm/product.hpp"
#include "pintick/kernels/node/gemm/strip.hpp"
#include "pintick/kernels/node/gemm/write_tile.hpp"
#include "pintick/kernels/node/simd/portable.hpp"

namespace pintick::node_detail {

enum class Operands {
  packed,      // Both are packed beforehand, as in large products.
  b_in_place,  // With few rows, packing B would cost more than it saves.
  packing_a,   // B is in place too, and A is packed for the later strips while it is used.
  any_a,       // B is in place, and A is either packed or, in a small product, in place.
};

// The micro-kernel: `Vectors` x `Columns` vectors of sums in registers. An element has `Parts`
// doubles.
template <class Simd, int Parts, int Vectors, int Columns, Operands operands>
class Tile {
 public:
  // Computes the strip's `rows` rows from `row` on, while fetching `prefetch_address` into the
  // cache.
  PINTICK_DETAIL_INLINE static void multiply(const Strip& strip, Index row, Index rows,
                                             const double* prefetch_address) {
    Sums sums;
    const double* b[Columns];
    PINTICK_DETAIL_UNROLL
    for (int j = 0; j < Columns; ++j) {
      PINTICK_DETAIL_UNROLL
      for (int v = 0; v < Vectors; ++v) Simd::fill(sums[j][v], 0);
      // Columns past the edge repeat the last one, and are never stored.
      const Index column =
          j < min_columns ? j - j % Parts : std::min<Index>(j - j % Parts, strip.columns - Parts);
      b[j] = packed ? strip.b + j : strip.b + column * strip.ldb;
      if (packed && !spreads_fetch_of_c && j % Parts == 0) {
        prefetch_column(strip.c + row + column * strip.ldc);
      }
    }

    const Index depth = strip.depth;
    const bool a_in_place = any_a && !strip.packed_a;
    double* const packed_a = a_in_place ? nullptr : strip.packed_a + row * depth;
    const double* const a = packs_a || a_in_place ? strip.a + row : packed_a;
    const Index lda = packs_a || a_in_place ? strip.lda : height;
    Index p = 0;
    if constexpr (unrolled) {
      Index fetched = 0;
      do {
        Index end = depth;
        if constexpr (spreads_fetch_of_c) {
          prefetch_column(strip.c + row + fetched * strip.ldc);
          fetched += Parts;
          if (fetched < strip.columns) end = std::min(depth, p + steps_between_fetches);
        }
        for (; p + steps_unrolled <= end; p += steps_unrolled) {
          __builtin_prefetch(prefetch_address + p, 0, 2);
          PINTICK_DETAIL_UNROLL
          for (int u = 0; u < steps_unrolled; ++u) step(sums, a, lda, packed_a, b, p + u);
        }
      } while (spreads_fetch_of_c && fetched < strip.columns);
    }
    for (; p < depth; ++p) step(sums, a, lda, packed_a, b, p);
    WriteTile<Simd, Parts, Vectors, Columns, min_columns>::write(sums, strip, row, rows);
  }

 private:
  using Vector = typename Simd::Vector;
  using Sums = Vector[Columns][Vectors];
  static constexpr int width = Simd::width;
  static constexpr int height = Vectors * width;
  static constexpr int steps_unrolled = Vectors * Columns > 12 ? 2 : 4;
  static constexpr bool packed = operands == Operands::packed;
  static constexpr bool packs_a = operands == Operands::packing_a;
  static constexpr bool any_a = operands == Operands::any_a;
  // Unrolling takes time to compile. `any_a` gains nothing by it, the narrowest tile is rare, and a
  // tall one that packs A waits for memory.
  static constexpr bool unrolled =
      !Simd::is_fallback && !any_a && Columns > 2 && !(packs_a && height > doubles_in_line);
  // The strip must have this many columns, as the tile reads and writes them without a test.
  static constexpr int min_columns =
      packed || packs_a || Simd::is_fallback ? Parts : Columns - 2 + Parts;
  // A tall tile of C has more cache lines than a core can wait for at once.
  static constexpr bool spreads_fetch_of_c = packed && height > doubles_in_line;
  static constexpr Index steps_between_fetches = 16;

  PINTICK_DETAIL_INLINE static void prefetch_column(const double* c) {
    PINTICK_DETAIL_UNROLL
    for (int i = 0; i < height; i += doubles_in_line) __builtin_prefetch(c + i, 1);
    __builtin_prefetch(c + height - 1, 1);
  }

  // Adds the product of column `p` of A and row `p` of B.
  PINTICK_DETAIL_INLINE static void step(Sums& sums, const double* a, Index lda, double* packed_a,
                                         const double* const (&b)[Columns], Index p) {
    Vector of_a[Vectors];
    PINTICK_DETAIL_UNROLL
    for (int v = 0; v < Vectors; ++v) {
      const double* const source = a + p * lda + v * width;
      if constexpr (any_a) {
        Simd::load(of_a[v], source);
      } else if constexpr (packs_a) {
        Simd::load(of_a[v], source);
        Simd::store(packed_a + p * height + v * width, of_a[v]);
        if (v * width % doubles_in_line == 0)
          __builtin_prefetch(source + height + doubles_in_line - 1);  // Next tile's.
      } else {
        Simd::load_aligned(of_a[v], source);
        // Prefetching pays only if a step reads more than one cache line of A.
        if (height > doubles_in_line) __builtin_prefetch(source + 8 * height);
      }
    }
    PINTICK_DETAIL_UNROLL
    for (int j = 0; j < Columns; ++j) {
      Vector of_b;
      Simd::fill(of_b, packed ? b[j][p * Columns] : b[j - j % Parts][p * Parts + j % Parts]);
      PINTICK_DETAIL_UNROLL
      for (int v = 0; v < Vectors; ++v) Simd::add_product(sums[j][v], of_a[v], of_b);
    }
  }
};

}  // namespace pintick::node_detail
