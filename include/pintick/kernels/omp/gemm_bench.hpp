#pragma once

#include <cstddef>
#include <string>

#include "pintick/kernels/node/gemm/scalar.hpp"
#include "pintick/kernels/node/isa.hpp"
#include "pintick/kernels/node/op.hpp"
#include "pintick/kernels/omp/checked_product.hpp"
#include "pintick/kernels/omp/gemm.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/result.hpp"

namespace pintick {

// The sizes and transposes of C = op(A) op(B), with op(A) m x k and op(B) k x n.
struct ProductShape {
  // Of each of m, n and k. It fits BLAS's integers, and a matrix's bytes can still be counted.
  static constexpr std::ptrdiff_t largest_size = 100000000;

  Op op_a, op_b;
  std::ptrdiff_t m, n, k;

  // The leading dimensions of contiguous matrices.
  std::ptrdiff_t lda() const { return op_a == Op::none ? m : k; }
  std::ptrdiff_t ldb() const { return op_b == Op::none ? k : n; }
};

namespace omp {

// A product of any shape, of double or std::complex<double>, that is computed repeatedly and
// whose result can be checked.
template <class Scalar>
class GemmBench {
 public:
  static double bytes_needed(const ProductShape& shape) {
    const auto m = static_cast<double>(shape.m);
    const auto n = static_cast<double>(shape.n);
    const auto k = static_cast<double>(shape.k);
    const double check_vector_elements = 2 * m + n + k;
    return sizeof(Scalar) * (m * k + k * n + m * n + check_vector_elements);
  }

  // The team touches the matrices first, so construct it after pinning. Throws Error for a size
  // outside 1 to `largest_size`, for too little memory, or for an unsupported `isa`.
  explicit GemmBench(const ProductShape& shape, kernels::Isa isa = kernels::best_isa())
      : shape_{validate_shape(shape)},
        isa_{isa},
        matrices_{parts, shape.op_a, shape.op_b, shape.m, shape.n, shape.k} {
    node_detail::require_supported(isa);
  }

  // The matrices, for timing another GEMM on them: C = op(A) op(B), stored contiguously.
  const Scalar* a() const { return reinterpret_cast<const Scalar*>(matrices_.a()); }
  const Scalar* b() const { return reinterpret_cast<const Scalar*>(matrices_.b()); }
  Scalar* c() { return reinterpret_cast<Scalar*>(matrices_.c()); }

  void operator()() {
    const ProductShape& s = shape_;
    omp::gemm(s.op_a, s.op_b, s.m, s.n, s.k, 1, a(), s.lda(), b(), s.ldb(), 0, c(), s.m, isa_);
  }

  // A real multiply-add counts as 2 flops, and a complex one as 8.
  Flops work() const {
    return Flops{2.0 * parts * parts * static_cast<double>(shape_.m * shape_.n) *
                 static_cast<double>(shape_.k)};
  }

  // `validation-failed`, under `name`, unless C holds the product.
  Findings check(const std::string& name = routine) const { return matrices_.check(name); }

  // Times the product with `loop`, and checks this process's result.
  template <class Loop>
  Result measure(Loop&& loop) {
    Result result = loop.run(routine, work(), *this);
    for (const Finding& finding : check()) result.findings.push_back(finding);
    return result;
  }

 private:
  static constexpr int parts = node_detail::parts_of<Scalar>;
  static constexpr const char* routine = parts == 1 ? "dgemm" : "zgemm";

  static const ProductShape& validate_shape(const ProductShape& shape) {
    for (const std::ptrdiff_t size : {shape.m, shape.n, shape.k}) {
      omp_detail::validate_matrix_size(size, ProductShape::largest_size);
    }
    return shape;
  }

  ProductShape shape_;
  kernels::Isa isa_;
  omp_detail::CheckedProduct matrices_;
};

}  // namespace omp
}  // namespace pintick
