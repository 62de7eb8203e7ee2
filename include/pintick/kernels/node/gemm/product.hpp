#pragma once

#include <algorithm>
#include <string>

#include "pintick/base/error.hpp"
#include "pintick/kernels/node/gemm/arguments.hpp"
#include "pintick/kernels/node/op.hpp"
#include "pintick/kernels/node/simd/portable.hpp"

namespace pintick::node_detail {

inline constexpr int doubles_in_line = 8;

// How the sums of a tile become elements of C. A sign is -1 if that operand is conjugated.
struct Scaling {
  Factor alpha, beta;
  double sign_a, sign_b;
};

// The memory layout of op(A) or op(B). `step` leads to the next row of op(A) or the next column of
// op(B), and `depth_step` to the next term of the sum.
struct Operand {
  const double* data;
  Index step, depth_step;

  Operand from(Index first, Index first_term) const {
    return {data + first * step + first_term * depth_step, step, depth_step};
  }
};

// Column-major C = alpha op(A) op(B) + beta C, in doubles. A complex product is a real one of twice
// the rows and twice the columns, which multiplies each part of an element of A by each part of an
// element of B. Only the tile's last step, which combines those four sums, knows the difference. So
// rows and columns must be split at even numbers, and a step is half of that between two elements.
struct Product {
  Index m, n, k;
  Scaling scaling;
  Operand a, b;
  double* c;
  Index ldc;
  Index parts;  // The doubles in an element: 1 or 2.

  // The product that gives `count` rows of C from `first` on.
  Product rows(Index first, Index count) const {
    return {count, n, k, scaling, a.from(first, 0), b, c + first, ldc, parts};
  }

  // The product that gives `count` columns of C from `first` on.
  Product columns(Index first, Index count) const {
    return {m, count, k, scaling, a, b.from(first, 0), c + first * ldc, ldc, parts};
  }

  // The terms from `first` on. Only the first terms scale C; later ones add to it.
  Product terms(Index first, Index count) const {
    Product partial{m, n, count, scaling, a.from(0, first), b.from(0, first), c, ldc, parts};
    if (first > 0) partial.scaling.beta = {1, 0};
    return partial;
  }
};

inline Product to_product(const Arguments& call) {
  const auto& [routine, parts, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc] = call;
  // nvcc 13 crashes on a conditional between two aggregates inside another's initializer.
  const Operand left = op_a == Op::none ? Operand{a, 1, parts * lda} : Operand{a, lda, parts};
  const Operand right = op_b == Op::none ? Operand{b, ldb, parts} : Operand{b, 1, parts * ldb};
  const Scaling scaling{alpha, beta, op_a == Op::conjugate ? -1. : 1.,
                        op_b == Op::conjugate ? -1. : 1.};
  return {parts * m, parts * n, k, scaling, left, right, c, ldc, parts};
}

[[noreturn]] inline void throw_invalid_argument(const Arguments& call, const char* name,
                                                Index value, Index minimum) {
  std::string message = call.routine;
  message.append(": ").append(name).append(" is ").append(std::to_string(value));
  message.append(" but must be at least ").append(std::to_string(minimum));
  message.append("; matrices are column-major, A is ");
  message.append(call.op_a == Op::none ? "m x k" : "k x m").append(", B is ");
  message.append(call.op_b == Op::none ? "k x n" : "n x k").append(" and C is m x n");
  throw Error{message};
}

inline void scale_column(double* column, Index doubles, Factor factor) {
  if (factor.is(0)) {
    std::fill_n(column, doubles, 0.0);
  } else if (factor.imaginary == 0) {
    for (Index i = 0; i < doubles; ++i) column[i] *= factor.real;
  } else {
    for (Index i = 0; i < doubles; i += 2) {
      const double real = column[i];
      column[i] = factor.real * real - factor.imaginary * column[i + 1];
      column[i + 1] = factor.real * column[i + 1] + factor.imaginary * real;
    }
  }
}

// Checks the arguments, and finishes the products in which BLAS reads neither A nor B.
inline bool finish_if_trivial(const Arguments& call) {
  const auto require = [&](const char* name, Index value, Index minimum) {
    if (value < minimum) throw_invalid_argument(call, name, value, minimum);
  };
  require("m", call.m, 0);
  require("n", call.n, 0);
  require("k", call.k, 0);
  require("lda", call.lda, call.op_a == Op::none ? call.m : call.k);
  require("ldb", call.ldb, call.op_b == Op::none ? call.k : call.n);
  require("ldc", call.ldc, call.m);
  if (call.m == 0 || call.n == 0) return true;
  if (call.k != 0 && !call.alpha.is(0)) return false;
  if (call.beta.is(1)) return true;
  for (Index j = 0; j < call.n; ++j) {
    scale_column(call.c + j * call.ldc * call.parts, call.m * call.parts, call.beta);
  }
  return true;
}

}  // namespace pintick::node_detail
