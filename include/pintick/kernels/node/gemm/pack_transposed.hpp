#pragma once

#include <algorithm>
#include <cstring>

#include "pintick/kernels/node/gemm/pack.hpp"
#include "pintick/kernels/node/gemm/product.hpp"
#include "pintick/kernels/node/simd/portable.hpp"

namespace pintick::node_detail {

// PackA's layout, from an A whose terms are contiguous.
template <int Parts>
struct PackTransposedA {
  template <class Simd>
  PINTICK_DETAIL_INLINE static void run(const Packing& packing) {
    constexpr int height = Simd::tile_vectors * Simd::width;
    const auto [rows, depth, from, to] = packing;
    Index row = 0;
    for (; row + height <= rows; row += height) {
      const Index ahead = row + 2 * height <= rows ? height * from.step : 0;
      pack_rows<height>(from.from(row, 0), depth, ahead, to + row * depth, height);
    }

    const Index padded = (rows - row + Simd::width - 1) / Simd::width * Simd::width;
    double* const last_tile = to + row * depth;
    Index i = 0;
    for (; row + i + 2 <= rows; i += 2) {
      pack_rows<2>(from.from(row + i, 0), depth, 0, last_tile + i, padded);
    }
    for (; i < padded; ++i) {
      for (Index p = 0; p < depth; ++p) {
        last_tile[p * padded + i] = row + i < rows ? *from.from(row + i, p).data : 0;
      }
    }
  }

 private:
  // Meanwhile it prefetches the data `ahead` of each row.
  template <int Rows>
  PINTICK_DETAIL_INLINE static void pack_rows(const Operand& from, Index depth, Index ahead,
                                              double* to, Index height) {
    constexpr int terms_in_line = doubles_in_line / Parts;
    const double* const data = from.data;
    const Index step = from.step;
    Index p = 0;
    for (; p + terms_in_line <= depth; p += terms_in_line) {
      for (int i = 0; i < Rows; i += 2) {
        const double* const source = data + i * step + p * Parts;
        __builtin_prefetch(source + ahead, 0, 2);
        if (Parts == 1) __builtin_prefetch(source + step + ahead, 0, 2);
        PINTICK_DETAIL_UNROLL
        for (int term = 0; term < terms_in_line; term += 2 / Parts) {
          move_pairs(source + term * Parts, step, to + (p + term) * height + i, height);
        }
      }
    }
    for (; p < depth; ++p) {
      for (int i = 0; i < Rows; ++i) {
        to[p * height + i] = data[(i - i % Parts) * step + p * Parts + i % Parts];
      }
    }
  }

  // One complex element, or two terms of two real rows.
  PINTICK_DETAIL_INLINE static void move_pairs(const double* source, Index step, double* to,
                                               Index height) {
    Portable::Vector upper;
    Portable::load(upper, source);
    if constexpr (Parts == 2) {
      Portable::store(to, upper);
    } else {
      Portable::Vector lower;
      Portable::load(lower, source + step);
      Portable::store(to, Portable::Vector{upper[0], lower[0]});
      Portable::store(to + height, Portable::Vector{upper[1], lower[1]});
    }
  }
};

// PackB's layout, from a B whose columns are contiguous.
struct PackTransposedB {
  template <class Simd>
  PINTICK_DETAIL_INLINE static void run(const Packing& packing) {
    constexpr int width = Simd::tile_columns;
    // As in PackA.
    constexpr Index terms_at_once = 8;
    const auto [columns, depth, from, to] = packing;
    const Index full_columns = columns / width * width;
    for (Index first = 0; first < depth; first += terms_at_once) {
      const Index last = std::min(depth, first + terms_at_once);
      const Index ahead = last + terms_at_once <= depth ? terms_at_once * from.depth_step : 0;
      for (Index column = 0; column < full_columns; column += width) {
        for (Index p = first; p < last; ++p) {
          const double* const source = from.data + p * from.depth_step + column;
          __builtin_prefetch(source + ahead, 0, 2);
          std::memcpy(to + column * depth + p * width, source, width * sizeof(double));
        }
      }
    }
    if (full_columns == columns) return;
    for (Index p = 0; p < depth; ++p) {
      for (Index j = 0; j < width; ++j) {
        to[full_columns * depth + p * width + j] =
            from.data[p * from.depth_step + std::min(full_columns + j, columns - 1)];
      }
    }
  }
};

}  // namespace pintick::node_detail
