#pragma once

#include <cstddef>

#include "pintick/kernels/node/op.hpp"

namespace pintick::node_detail {

struct Factor {
  double real, imaginary;

  bool is(double value) const { return real == value && imaginary == 0; }
};

// A call of GEMM as BLAS takes it. Sizes count elements.
struct Arguments {
  const char* routine;
  std::ptrdiff_t parts;
  Op op_a, op_b;
  std::ptrdiff_t m, n, k;
  Factor alpha;
  const double* a;
  std::ptrdiff_t lda;
  const double* b;
  std::ptrdiff_t ldb;
  Factor beta;
  double* c;
  std::ptrdiff_t ldc;
};

}  // namespace pintick::node_detail
