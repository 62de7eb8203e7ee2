#pragma once

#include "pintick/kernels/node/gemm/micro_kernel.hpp"
#include "pintick/kernels/node/gemm/product.hpp"
#include "pintick/kernels/node/op.hpp"
#include "pintick/kernels/omp/dgemm.hpp"
#include "pintick/kernels/omp/team_product.hpp"

namespace pintick::omp {

PINTICK_INLINE void dgemm(std::ptrdiff_t m, std::ptrdiff_t n, std::ptrdiff_t k, double alpha,
                          const double* a, std::ptrdiff_t lda, const double* b, std::ptrdiff_t ldb,
                          double beta, double* c, std::ptrdiff_t ldc, kernels::Isa isa) {
  const node_detail::Arguments call{"dgemm", 1,   Op::none, Op::none, m,         n, k,  {alpha, 0},
                                    a,       lda, b,        ldb,      {beta, 0}, c, ldc};
  if (node_detail::finish_if_trivial(call)) return;
  omp_detail::multiply_on_team(node_detail::micro_kernel<1>(isa), to_product(call));
}

}  // namespace pintick::omp
