#pragma once

#include <algorithm>

#include "pintick/kernels/node/gemm/product.hpp"
#include "pintick/kernels/node/simd/portable.hpp"

namespace pintick::node_detail {

// A few columns of C, as tall as one block of A: C = alpha A B + beta C.
struct Strip {
  Index rows, columns, depth;
  Scaling scaling;
  double* packed_a;  // Null if A is read in place.
  const double* b;
  double* c;
  Index ldc;
  Index ldb;                  // For packed B, its depth.
  const double* next_b;       // Of the next strip, which is fetched meanwhile.
  const double* a = nullptr;  // Only if A is not packed beforehand.
  Index lda = 0;
};

// The strip of `p` from `column` on, with B in place.
inline Strip strip_in_place(const Product& p, Index column, Index max_columns, double* packed_a) {
  const Index columns = std::min(max_columns, p.n - column);
  const double* const b = p.b.from(column, 0).data;
  const double* const next_b = column + columns < p.n ? b + columns * p.b.step : b;
  return {p.m,   columns,  p.k,    p.scaling, packed_a,      b, p.c + column * p.ldc,
          p.ldc, p.b.step, next_b, p.a.data,  p.a.depth_step};
}

}  // namespace pintick::node_detail
