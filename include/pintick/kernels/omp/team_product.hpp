#pragma once

#include "pintick/base/config.hpp"
#include "pintick/kernels/node/gemm/micro_kernel.hpp"
#include "pintick/kernels/node/gemm/product.hpp"

namespace pintick::omp_detail {

// Into how many parts `threads` threads cut the sum over k; the threads of one part share out the
// columns. Threads with different columns all pack the same A, and threads with different terms
// must add up their copies of C, so this is the divisor at which a thread moves least.
int depth_parts(const node_detail::Product& p, int threads);

void multiply_on_team(const node_detail::MicroKernel& kernel, const node_detail::Product& product);

}  // namespace pintick::omp_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/omp/team_product.ipp"
#endif
