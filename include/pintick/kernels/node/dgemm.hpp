#pragma once

#include <cstddef>

#include "pintick/base/config.hpp"
#include "pintick/kernels/node/isa.hpp"

namespace pintick::kernels {

// Column-major C = alpha A B + beta C on the calling thread, with A m x k and B k x n.
// As in BLAS, C is not read if beta is 0, nor A and B if alpha is 0.
// Throws Error for a negative size, a leading dimension that is too small or an unsupported `isa`.
void dgemm(std::ptrdiff_t m, std::ptrdiff_t n, std::ptrdiff_t k, double alpha, const double* a,
           std::ptrdiff_t lda, const double* b, std::ptrdiff_t ldb, double beta, double* c,
           std::ptrdiff_t ldc, Isa isa = best_isa());

}  // namespace pintick::kernels

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/node/dgemm.ipp"
#endif
