#pragma once

#include <algorithm>

#include "pintick/kernels/node/gemm/product.hpp"
#include "pintick/kernels/node/simd/portable.hpp"

namespace pintick::node_detail {

// Some rows of op(A) or columns of op(B), and where their packed copy goes.
struct Packing {
  Index count, depth;
  Operand from;
  double* to;
};

// Lays a block of A out tile after tile, in the order in which the micro-kernel reads it.
// The last rows are padded with zeros to whole vectors.
struct PackA {
  template <class Simd>
  PINTICK_DETAIL_INLINE static void run(const Packing& packing) {
    constexpr int height = Simd::tile_vectors * Simd::width;
    // Several columns at once keep several reads from memory in flight.
    constexpr Index columns_at_once = 8;
    const auto [rows, columns, operand, to] = packing;
    const double* const from = operand.data;
    const Index stride = operand.depth_step;
    const Index full_rows = rows / height * height;
    typename Simd::Vector values;
    for (Index first = 0; first < columns; first += columns_at_once) {
      const Index last = std::min(columns, first + columns_at_once);
      const Index ahead = last + columns_at_once <= columns ? columns_at_once * stride : 0;
      for (Index row = 0; row < full_rows; row += height) {
        for (Index p = first; p < last; ++p) {
          PINTICK_DETAIL_UNROLL
          for (int i = 0; i < height; i += Simd::width) {
            const double* const source = from + p * stride + row + i;
            if (i % doubles_in_line == 0) __builtin_prefetch(source + ahead, 0, 2);
            Simd::load(values, source);
            Simd::store(to + row * columns + p * height + i, values);
          }
        }
      }
    }

    const Index padded = (rows - full_rows + Simd::width - 1) / Simd::width * Simd::width;
    for (Index i = 0; i < padded; i += Simd::width) {
      const Index lanes = rows - full_rows - i;
      for (Index p = 0; p < columns; ++p) {
        const double* const source = from + p * stride + full_rows + i;
        if (lanes >= Simd::width) {
          Simd::load(values, source);
        } else {
          Simd::load_first(values, source, lanes);
        }
        Simd::store(to + full_rows * columns + p * padded + i, values);
      }
    }
  }
};

// Lays columns of B out strip after strip, and each strip row after row.
// The last strip is padded by repeating its last column.
template <int Parts>
struct PackB {
  template <class Simd>
  PINTICK_DETAIL_INLINE static void run(const Packing& packing) {
    constexpr int width = Simd::tile_columns;
    static_assert(width % 2 == 0, "columns are packed in pairs");
    const auto [columns, rows, from, to] = packing;
    for (Index first = 0; first < columns; first += width) {
      const double* column[width];
      PINTICK_DETAIL_UNROLL
      for (int j = 0; j < width; ++j) {
        column[j] =
            from.data + std::min(first + j - j % Parts, columns - Parts) * from.step + j % Parts;
      }
      const Index ahead = first + 2 * width <= columns ? width * from.step : 0;
      for (Index p = 0; p < rows; ++p) {
        if (p % (doubles_in_line / Parts) == 0) {
          PINTICK_DETAIL_UNROLL
          for (int j = 0; j < width; j += Parts)
            __builtin_prefetch(column[j] + ahead + p * Parts, 0, 2);
        }
        PINTICK_DETAIL_UNROLL
        for (int j = 0; j < width; j += 2) {
          const double* const second = Parts == 1 ? column[j + 1] : column[j] + 1;
          const Portable::Vector pair{column[j][p * Parts], second[p * Parts]};
          Portable::store(to + first * rows + p * width + j, pair);
        }
      }
    }
  }
};

}  // namespace pintick::node_detail
