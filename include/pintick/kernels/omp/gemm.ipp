#pragma once

#include "pintick/kernels/node/gemm/micro_kernel.hpp"
#include "pintick/kernels/node/gemm/product.hpp"
#include "pintick/kernels/omp/gemm.hpp"
#include "pintick/kernels/omp/team_product.hpp"

namespace pintick::omp_detail {

template <int Parts>
void run_gemm(const node_detail::Arguments& call, kernels::Isa isa) {
  if (finish_if_trivial(call)) return;
  multiply_on_team(node_detail::micro_kernel<Parts>(isa, call.op_a, call.op_b), to_product(call));
}

#if defined(PINTICK_COMPILED) || defined(PINTICK_IMPLEMENTATION)
template void run_gemm<1>(const node_detail::Arguments&, kernels::Isa);
template void run_gemm<2>(const node_detail::Arguments&, kernels::Isa);
#endif

}  // namespace pintick::omp_detail
