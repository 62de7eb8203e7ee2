#pragma once

#include "pintick/kernels/node/gemm.hpp"
#include "pintick/kernels/node/gemm/blocked.hpp"
#include "pintick/kernels/node/gemm/micro_kernel.hpp"
#include "pintick/kernels/node/gemm/product.hpp"

namespace pintick::node_detail {

template <int Parts>
void run_gemm(const Arguments& call, kernels::Isa isa) {
  if (finish_if_trivial(call)) return;
  multiply_serial(micro_kernel<Parts>(isa, call.op_a, call.op_b), to_product(call));
}

#if defined(PINTICK_COMPILED) || defined(PINTICK_IMPLEMENTATION)
template void run_gemm<1>(const Arguments&, kernels::Isa);
template void run_gemm<2>(const Arguments&, kernels::Isa);
#endif

}  // namespace pintick::node_detail
