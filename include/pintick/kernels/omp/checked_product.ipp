#pragma once

#include <cstdint>
#include "pintick/base/error.hpp"
#include "pintick/base/finite.hpp"
#include "pintick/base/random.hpp"
#include "pintick/kernels/node/validation.hpp"
#include "pintick/kernels/omp/checked_product.hpp"

namespace pintick::omp_detail {

PINTICK_INLINE CheckedProduct::CheckedProduct(Index parts, Op op_a, Op op_b, Index m, Index n,
                                              Index k)
    : parts_{parts},
      a_{allocate_matrix(op_a, m, k)},
      b_{allocate_matrix(op_b, k, n)},
      c_{allocate_matrix(Op::none, m, n)} {
#pragma omp parallel
  for (const Matrix* matrix : {&a_, &b_, &c_}) {
    const Index height = parts * matrix->stored_rows;
#pragma omp for schedule(static) nowait
    for (Index j = 0; j < matrix->stored_columns; ++j) {
      base_detail::Random random{static_cast<std::uint64_t>(2 * j + (matrix == &a_ ? 0 : 1))};
      for (Index i = j * height; i < (j + 1) * height; ++i) {
        matrix->data()[i] = matrix == &c_ ? base_detail::not_a_number()
                                          : static_cast<double>(random.below(257)) - 128;
      }
    }
  }
}

PINTICK_INLINE Findings CheckedProduct::check(const std::string& name) const {
  const auto parts = static_cast<std::size_t>(parts_);
  base_detail::Random random;
  std::vector<double> x(static_cast<std::size_t>(parts_ * c_.stored_columns));
  for (double& entry : x) entry = static_cast<double>(1 + random.below(16));
  const std::vector<double> expected = multiply(a_, multiply(b_, x));
  const std::vector<double> actual = multiply(c_, x);
  std::size_t error_count = 0;
  for (std::size_t i = 0; i < actual.size(); i += parts) {
    const bool is_correct = base_detail::is_exactly(actual[i], expected[i]) &&
                            base_detail::is_exactly(actual[i + parts - 1], expected[i + parts - 1]);
    error_count += is_correct ? 0 : 1;
  }
  return node_detail::make_validation_findings(name, error_count, actual.size() / parts, "rows");
}

PINTICK_INLINE CheckedProduct::Matrix CheckedProduct::allocate_matrix(Op op, Index rows,
                                                                      Index columns) const {
  return {op, op == Op::none ? rows : columns, op == Op::none ? columns : rows,
          node_detail::Buffer{static_cast<std::size_t>(parts_ * rows * columns) * sizeof(double)}};
}

PINTICK_INLINE std::vector<double> CheckedProduct::multiply(const Matrix& matrix,
                                                            const std::vector<double>& x) const {
  const bool is_transposed = matrix.op != Op::none;
  std::vector<double> y(static_cast<std::size_t>(
      parts_ * (is_transposed ? matrix.stored_columns : matrix.stored_rows)));
  const double* element = matrix.data();
  for (Index j = 0; j < matrix.stored_columns; ++j) {
    for (Index i = 0; i < matrix.stored_rows; ++i, element += parts_) {
      const double* const factor = x.data() + parts_ * (is_transposed ? i : j);
      double* const sum = y.data() + parts_ * (is_transposed ? j : i);
      sum[0] += element[0] * factor[0];
      if (parts_ == 1) continue;
      const double imaginary = matrix.op == Op::conjugate ? -element[1] : element[1];
      sum[0] -= imaginary * factor[1];
      sum[1] += element[0] * factor[1] + imaginary * factor[0];
    }
  }
  return y;
}

PINTICK_INLINE std::ptrdiff_t validate_matrix_size(std::ptrdiff_t size, std::ptrdiff_t max_size) {
  if (size >= 1 && size <= max_size) return size;
  throw Error{"matrix size must be in [1, " + std::to_string(max_size) + "], got " +
              std::to_string(size)};
}

}  // namespace pintick::omp_detail
