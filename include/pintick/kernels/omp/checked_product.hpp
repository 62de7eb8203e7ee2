#pragma once

#include <cstddef>
#include <string>
#include <vector>
#include "pintick/base/config.hpp"
#include "pintick/kernels/node/buffer.hpp"
#include "pintick/kernels/node/op.hpp"
#include "pintick/records/finding.hpp"

namespace pintick::omp_detail {

// The contiguous matrices of C = op(A) op(B). All entries are small integers, so every order of
// summation gives the same result, and it can be checked exactly.
class CheckedProduct {
  using Index = std::ptrdiff_t;

 public:
  // `parts` is the number of doubles in an element: 1 or 2. The team touches the matrices first.
  CheckedProduct(Index parts, Op op_a, Op op_b, Index m, Index n, Index k);

  const double* a() const { return a_.data(); }
  const double* b() const { return b_.data(); }
  double* c() { return c_.data(); }

  // `validation-failed` unless C x = op(A) (op(B) x) for a random x, which detects any one wrong
  // element of C.
  Findings check(const std::string& name) const;

 private:
  struct Matrix {
    Op op;
    Index stored_rows, stored_columns;
    node_detail::Buffer memory;

    double* data() const { return memory.as<double>(); }
  };

  Matrix allocate_matrix(Op op, Index rows, Index columns) const;

  // op(matrix) x.
  std::vector<double> multiply(const Matrix& matrix, const std::vector<double>& x) const;

  Index parts_;
  Matrix a_, b_, c_;
};

// Returns `size`. Throws Error unless it is in [1, `max_size`].
std::ptrdiff_t validate_matrix_size(std::ptrdiff_t size, std::ptrdiff_t max_size);

}  // namespace pintick::omp_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/omp/checked_product.ipp"
#endif
