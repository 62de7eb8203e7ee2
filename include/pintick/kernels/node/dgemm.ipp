#pragma once

#include "pintick/kernels/node/dgemm.hpp"
#include "pintick/kernels/node/gemm/blocked.hpp"
#include "pintick/kernels/node/gemm/micro_kernel.hpp"
#include "pintick/kernels/node/gemm/product.hpp"
#include "pintick/kernels/node/op.hpp"

namespace pintick::kernels {

PINTICK_INLINE void dgemm(std::ptrdiff_t m, std::ptrdiff_t n, std::ptrdiff_t k, double alpha,
                          const double* a, std::ptrdiff_t lda, const double* b, std::ptrdiff_t ldb,
                          double beta, double* c, std::ptrdiff_t ldc, Isa isa) {
  const node_detail::Arguments call{"dgemm", 1,   Op::none, Op::none, m,         n, k,  {alpha, 0},
                                    a,       lda, b,        ldb,      {beta, 0}, c, ldc};
  if (node_detail::finish_if_trivial(call)) return;
  node_detail::multiply_serial(node_detail::micro_kernel<1>(isa), to_product(call));
}

}  // namespace pintick::kernels
