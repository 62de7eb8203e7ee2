#pragma once

#include <cstddef>

#include "pintick/kernels/node/gemm.hpp"
#include "pintick/kernels/node/gemm/scalar.hpp"
#include "pintick/kernels/node/isa.hpp"
#include "pintick/kernels/node/op.hpp"

namespace pintick::omp_detail {

// `Parts` is 1 for double and 2 for std::complex<double>. A template, so that header-only use
// compiles only the one that is called.
template <int Parts>
void run_gemm(const node_detail::Arguments& call, kernels::Isa isa);

}  // namespace pintick::omp_detail

namespace pintick::omp {

// `kernels::gemm` on the OpenMP team, with the same errors. It opens its own parallel region, so
// inside another one each calling thread computes its whole product. Several threads may call it at
// once.
template <class Scalar>
void gemm(Op op_a, Op op_b, std::ptrdiff_t m, std::ptrdiff_t n, std::ptrdiff_t k,
          node_detail::Same<Scalar> alpha, const node_detail::Same<Scalar>* a, std::ptrdiff_t lda,
          const node_detail::Same<Scalar>* b, std::ptrdiff_t ldb, node_detail::Same<Scalar> beta,
          Scalar* c, std::ptrdiff_t ldc, kernels::Isa isa = kernels::best_isa()) {
  omp_detail::run_gemm<node_detail::parts_of<Scalar>>(
      node_detail::make_arguments(op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc), isa);
}

}  // namespace pintick::omp

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/omp/gemm.ipp"
#endif
