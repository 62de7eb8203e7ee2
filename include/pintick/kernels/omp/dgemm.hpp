#pragma once

#include <cstddef>

#include "pintick/base/config.hpp"
#include "pintick/kernels/node/dgemm.hpp"
#include "pintick/kernels/node/isa.hpp"

namespace pintick::omp {

// `kernels::dgemm` on the OpenMP team, with the same errors. It opens its own parallel region, so
// inside another one each calling thread computes its whole product. Several threads may call it at
// once.
void dgemm(std::ptrdiff_t m, std::ptrdiff_t n, std::ptrdiff_t k, double alpha, const double* a,
           std::ptrdiff_t lda, const double* b, std::ptrdiff_t ldb, double beta, double* c,
           std::ptrdiff_t ldc, kernels::Isa isa = kernels::best_isa());

}  // namespace pintick::omp

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/omp/dgemm.ipp"
#endif
