#pragma once

#include "pintick/kernels/node/gemm/strip.hpp"
#include "pintick/kernels/node/simd/portable.hpp"

namespace pintick::node_detail {

// Turns a tile's sums into elements of C. The strip is known to have `min_columns` or more.
template <class Simd, int Parts, int Vectors, int Columns, int min_columns>
class WriteTile {
  using Vector = typename Simd::Vector;
  using Sums = Vector[Columns][Vectors];

 public:
  // Writes the strip's `rows` rows from `row` on. Only the last vector may lack lanes.
  PINTICK_DETAIL_INLINE static void write(Sums& sums, const Strip& strip, Index row, Index rows) {
    if constexpr (Parts == 1) {
      scale_real(sums, strip, row, rows);
    } else {
      scale_complex(sums, strip, row, rows);
    }
    store(sums, strip, row, rows);
  }

 private:
  static constexpr int width = Simd::width;
  static constexpr int height = Vectors * width;

  PINTICK_DETAIL_INLINE static void scale_real(Sums& sums, const Strip& strip, Index row,
                                               Index rows) {
    Vector factor;
    if (strip.scaling.alpha.real != 1) {
      Simd::fill(factor, strip.scaling.alpha.real);
      PINTICK_DETAIL_UNROLL
      for (int j = 0; j < Columns; ++j) {
        PINTICK_DETAIL_UNROLL
        for (int v = 0; v < Vectors; ++v) Simd::multiply(sums[j][v], factor);
      }
    }
    // BLAS's rule: with beta = 0 the old C is not read, so a NaN in it does not survive.
    if (strip.scaling.beta.real != 0) {
      Simd::fill(factor, strip.scaling.beta.real);
      add_old<false>(sums, strip, row, rows, factor);
    }
  }

  // Column j holds A times the real parts of B, and column j + 1 A times the imaginary parts.
  PINTICK_DETAIL_INLINE static void scale_complex(Sums& sums, const Strip& strip, Index row,
                                                  Index rows) {
    const auto [alpha, beta, sign_a, sign_b] = strip.scaling;
    Vector straight;
    Vector crossed;
    Simd::fill_pairs(straight, 1, sign_a);
    Simd::fill_pairs(crossed, -sign_a * sign_b, sign_b);
    PINTICK_DETAIL_UNROLL
    for (int j = 0; j < Columns; j += 2) combine(sums[j], straight, sums[j + 1], crossed);
    if (!alpha.is(1)) {
      Simd::fill(straight, alpha.real);
      Simd::fill_pairs(crossed, -alpha.imaginary, alpha.imaginary);
      PINTICK_DETAIL_UNROLL
      for (int j = 0; j < Columns; j += 2) combine(sums[j], straight, sums[j], crossed);
    }

    Simd::fill(straight, beta.real);
    Simd::fill_pairs(crossed, -beta.imaginary, beta.imaginary);
    if (beta.real != 0) add_old<false>(sums, strip, row, rows, straight);
    if (beta.imaginary != 0) add_old<true>(sums, strip, row, rows, crossed);
  }

  // x = x straight + y crossed, with the real and imaginary parts of y swapped.
  PINTICK_DETAIL_INLINE static void combine(Vector (&x)[Vectors], const Vector& straight,
                                            const Vector (&y)[Vectors], const Vector& crossed) {
    PINTICK_DETAIL_UNROLL
    for (int v = 0; v < Vectors; ++v) {
      Vector swapped = y[v];
      Simd::swap_pairs(swapped);
      Simd::multiply(x[v], straight);
      Simd::add_product(x[v], swapped, crossed);
    }
  }

  template <bool swapped>
  PINTICK_DETAIL_INLINE static void add_old(Sums& sums, const Strip& strip, Index row, Index rows,
                                            const Vector& beta) {
    const double* c = strip.c + row;
    PINTICK_DETAIL_UNROLL
    for (int j = 0; j < Columns; j += Parts) {
      if (j >= min_columns && j >= strip.columns) continue;
      if (j > 0) c += Parts * strip.ldc;
      PINTICK_DETAIL_UNROLL
      for (int v = 0; v < Vectors; ++v) {
        Vector old;
        if (v < Vectors - 1 || rows == height) {
          Simd::load(old, c + v * width);
        } else {
          Simd::load_first(old, c + v * width, rows - v * width);
        }
        if constexpr (swapped) Simd::swap_pairs(old);
        Simd::add_product(sums[j][v], old, beta);
      }
    }
  }

  PINTICK_DETAIL_INLINE static void store(const Sums& sums, const Strip& strip, Index row,
                                          Index rows) {
    const Index columns = strip.columns;
    const Index ldc = strip.ldc;
    double* c = strip.c + row;
    PINTICK_DETAIL_UNROLL
    for (int j = 0; j < Columns; j += Parts) {
      if (j >= min_columns && j >= columns) continue;
      if (j > 0) c += Parts * ldc;
      PINTICK_DETAIL_UNROLL
      for (int v = 0; v < Vectors; ++v) {
        if (v < Vectors - 1 || rows == height) {
          Simd::store(c + v * width, sums[j][v]);
        } else {
          Simd::store_first(c + v * width, sums[j][v], rows - v * width);
        }
      }
    }
  }
};

}  // namespace pintick::node_detail
