#pragma once

#include <algorithm>
#include <cstddef>

#include "pintick/kernels/node/gemm/micro_kernel.hpp"
#include "pintick/kernels/node/gemm/product.hpp"
#include "pintick/kernels/node/gemm/strip.hpp"
#include "pintick/kernels/node/gemm/thread_workspace.hpp"
#include "pintick/kernels/node/simd/portable.hpp"

namespace pintick::node_detail {

constexpr Index divide_up(Index count, Index by) { return (count + by - 1) / by; }
constexpr Index round_up(Index count, Index step) { return divide_up(count, step) * step; }

// The size of equal parts of about `limit` at most, so that no part is much smaller than the
// others.
constexpr Index get_even_block_size(Index total, Index limit, Index step) {
  return round_up(divide_up(total, divide_up(total, limit)), step);
}

inline double* reserve_packing_workspace(Index doubles) {
  return reserve_workspace<double>(Workspace::packing, doubles);
}

// With this few rows, each element of B is used too seldom to be worth packing.
inline constexpr Index few_rows = 320;
inline bool has_few_rows(const Product& product) { return product.m <= few_rows; }

// Computes one strip and packs A while it uses it, which hides the wait for A's memory.
inline void multiply_packing_a(const MicroKernel& kernel, const Product& p, Index column,
                               double* packed_a) {
  const Index full_rows = p.m / kernel.tile_rows * kernel.tile_rows;
  kernel.multiply_packing_a(
      strip_in_place(p.rows(0, full_rows), column, kernel.tile_columns, packed_a));
  if (full_rows == p.m) return;
  // The last rows need padding, so they are packed separately.
  const Product last = p.rows(full_rows, p.m - full_rows);
  double* const packed_last = packed_a + full_rows * p.k;
  kernel.pack_a({last.m, last.k, last.a, packed_last});
  kernel.multiply_b_in_place(strip_in_place(last, column, kernel.tile_columns, packed_last));
}

// One block of A times all of B in place.
inline void multiply_block(const MicroKernel& kernel, const Product& p, double* packed_a) {
  Index column = 0;
  if (kernel.multiply_packing_a) {
    multiply_packing_a(kernel, p, column, packed_a);
    column += kernel.tile_columns;
  } else {
    kernel.pack_a({p.m, p.k, p.a, packed_a});
  }
  for (; column < p.n; column += kernel.tile_columns) {
    kernel.multiply_b_in_place(strip_in_place(p, column, kernel.tile_columns, packed_a));
  }
}

inline void multiply_few_rows(const MicroKernel& kernel, const Product& whole) {
  const Index depth = get_even_block_size(whole.k, kernel.block_depth, 4);
  const Index rows = get_even_block_size(whole.m, kernel.block_rows * kernel.block_depth / depth,
                                         kernel.tile_rows);
  double* const packed_a = reserve_packing_workspace(rows * depth);
  for (Index p = 0; p < whole.k; p += depth) {
    const Product panel = whole.terms(p, std::min(depth, whole.k - p));
    for (Index i = 0; i < whole.m; i += rows) {
      multiply_block(kernel, panel.rows(i, std::min(rows, whole.m - i)), packed_a);
    }
  }
}

// Columns of A with a large stride can evict each other from a cache, so its leading dimension
// counts. With a larger B, packing A costs little and fetching B ahead pays.
inline bool is_small(const MicroKernel& kernel, const Product& p) {
  const Index lda = p.a.depth_step;
  return kernel.multiply_small && lda <= few_rows && lda * p.k <= kernel.small_a &&
         p.k * p.n <= 4 * kernel.small_a;
}

// How a large product is blocked: panels of B for the last-level cache, and blocks of A for the
// second.
struct Blocking {
  Index rows, depth, columns;

  Blocking(const MicroKernel& kernel, const Product& product)
      : rows{get_even_block_size(product.m, kernel.block_rows, kernel.tile_rows)},
        depth{get_even_block_size(product.k, kernel.block_depth, 4)},
        columns{get_even_block_size(product.n, panel_columns, kernel.tile_columns)} {}

  Index doubles_of_a() const { return rows * depth; }
  Index doubles_of_b() const { return columns * depth; }

  // Calls `visit` with the product of each panel of B in turn.
  template <class Visit>
  void for_each_panel(const Product& whole, Visit visit) const {
    for (Index j = 0; j < whole.n; j += columns) {
      const Product slab = whole.columns(j, std::min(columns, whole.n - j));
      for (Index p = 0; p < whole.k; p += depth) visit(slab.terms(p, std::min(depth, whole.k - p)));
    }
  }

 private:
  static constexpr Index panel_columns = 3072;
};

// One thread's work on one panel. The unit of work is a strip of C; strips are numbered along
// each block of rows, so that neighbours share their packed block of A.
class PanelWork {
 public:
  PanelWork(const MicroKernel& kernel, const Product& panel, Index block_rows, double* packed_a,
            double* packed_b)
      : kernel_{kernel},
        panel_{panel},
        block_rows_{block_rows},
        strips_across_{divide_up(panel.n, kernel.tile_columns)},
        packed_a_{packed_a},
        packed_b_{packed_b} {}

  Index strips() const { return strips_across_ * divide_up(panel_.m, block_rows_); }

  // Packs one of `parts` parts of B. All must be packed before the first `multiply`.
  void pack_b(Index part, Index parts) const {
    const Index first = strips_across_ * part / parts * kernel_.tile_columns;
    const Index last =
        std::min(panel_.n, strips_across_ * (part + 1) / parts * kernel_.tile_columns);
    if (first >= last) return;
    kernel_.pack_b({last - first, panel_.k, panel_.b.from(first, 0), packed_b_ + first * panel_.k});
  }

  void multiply(Index strip) {
    const Product& p = panel_;
    const Index row = strip / strips_across_ * block_rows_;
    const Index column = strip % strips_across_ * kernel_.tile_columns;
    const Index rows = std::min(block_rows_, p.m - row);
    if (row != packed_row_) {
      packed_row_ = row;
      // A tall tile uses A faster than it arrives from a large matrix, so it hides no wait.
      if (kernel_.multiply_packing_a && kernel_.tile_rows <= doubles_in_line) {
        return multiply_packing_a(kernel_, p.rows(row, rows), column, packed_a_);
      }
      kernel_.pack_a({rows, p.k, p.a.from(row, 0), packed_a_});
    }
    const Index columns = std::min(kernel_.tile_columns, p.n - column);
    const double* const b = packed_b_ + column * p.k;
    const double* const next_b = column + columns < p.n ? b + columns * p.k : packed_b_;
    kernel_.multiply_packed({rows, columns, p.k, p.scaling, packed_a_, b,
                             p.c + row + column * p.ldc, p.ldc, p.k, next_b});
  }

 private:
  const MicroKernel& kernel_;
  Product panel_;
  Index block_rows_;
  Index strips_across_;
  double* packed_a_;
  double* packed_b_;
  Index packed_row_ = -1;
};

inline void multiply_serial(const MicroKernel& kernel, const Product& product) {
  if (is_small(kernel, product))
    return kernel.multiply_small(
        {product, reserve_packing_workspace(doubles_in_line * (product.k + 1))});
  if (has_few_rows(product) && kernel.multiply_b_in_place)
    return multiply_few_rows(kernel, product);
  const Blocking blocking{kernel, product};
  double* const packed_a =
      reserve_packing_workspace(blocking.doubles_of_a() + blocking.doubles_of_b());
  blocking.for_each_panel(product, [&](const Product& panel) {
    PanelWork work{kernel, panel, blocking.rows, packed_a, packed_a + blocking.doubles_of_a()};
    work.pack_b(0, 1);
    for (Index strip = 0, end = work.strips(); strip < end; ++strip) work.multiply(strip);
  });
}

}  // namespace pintick::node_detail
