#pragma once

#include <cstddef>

#include "pintick/kernels/node/gemm/scalar.hpp"
#include "pintick/kernels/node/isa.hpp"
#include "pintick/kernels/node/op.hpp"

namespace pintick::node_detail {

// `Parts` is 1 for double and 2 for std::complex<double>. A template, so that header-only use
// compiles only the one that is called.
template <int Parts>
void run_gemm(const Arguments& call, kernels::Isa isa);

}  // namespace pintick::node_detail

namespace pintick::kernels {

// Column-major C = alpha op(A) op(B) + beta C on the calling thread, for double and
// std::complex<double>, with op(A) m x k and op(B) k x n.
// As in BLAS, C is not read if beta is 0, nor A and B if alpha is 0.
// Throws Error for a negative size, a leading dimension that is too small or an unsupported `isa`.
template <class Scalar>
void gemm(Op op_a, Op op_b, std::ptrdiff_t m, std::ptrdiff_t n, std::ptrdiff_t k,
          node_detail::Same<Scalar> alpha, const node_detail::Same<Scalar>* a, std::ptrdiff_t lda,
          const node_detail::Same<Scalar>* b, std::ptrdiff_t ldb, node_detail::Same<Scalar> beta,
          Scalar* c, std::ptrdiff_t ldc, Isa isa = best_isa()) {
  node_detail::run_gemm<node_detail::parts_of<Scalar>>(
      node_detail::make_arguments(op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc), isa);
}

}  // namespace pintick::kernels

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/node/gemm.ipp"
#endif
