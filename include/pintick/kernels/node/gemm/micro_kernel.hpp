#pragma once

#include "pintick/kernels/node/gemm/multiply_strip.hpp"
#include "pintick/kernels/node/gemm/pack.hpp"
#include "pintick/kernels/node/gemm/pack_transposed.hpp"
#include "pintick/kernels/node/gemm/small_product.hpp"
#include "pintick/kernels/node/gemm/strip.hpp"
#include "pintick/kernels/node/gemm/tile.hpp"
#include "pintick/kernels/node/isa.hpp"
#include "pintick/kernels/node/op.hpp"
#include "pintick/kernels/node/simd/dispatch.hpp"
#include "pintick/kernels/node/simd/portable.hpp"

namespace pintick::node_detail {

// All that the loop nest knows of an instruction set, a type of element and the transposes.
struct MicroKernel {
  Index tile_rows, tile_columns;
  Index block_rows, block_depth;
  Index small_a;
  void (*pack_a)(const Packing&);
  void (*pack_b)(const Packing&);
  void (*multiply_packed)(const Strip&);
  void (*multiply_b_in_place)(const Strip&);  // Null if B is transposed.
  // Null if either is transposed, or if the instruction set does without them.
  void (*multiply_packing_a)(const Strip&) = nullptr;
  void (*multiply_small)(const SmallProduct&) = nullptr;
};

// With no transposes. It is separate so that `dgemm` compiles none of their code.
template <int Parts>
MicroKernel micro_kernel(kernels::Isa isa) {
  return with_simd(isa, [](auto simd) {
    using Simd = decltype(simd);
    constexpr int columns = Simd::tile_columns;
    MicroKernel kernel{Simd::tile_vectors * Simd::width,
                       columns,
                       Simd::block_rows,
                       Simd::block_depth,
                       Simd::small_a,
                       &Simd::template run<PackA, Packing>,
                       &Simd::template run<PackB<Parts>, Packing>,
                       &Simd::template run<MultiplyStrip<Parts, columns, Operands::packed>, Strip>,
                       &multiply_narrowest<Simd, Parts>};
    if constexpr (!Simd::is_fallback) {
      kernel.multiply_packing_a =
          &Simd::template run<MultiplyStrip<Parts, columns, Operands::packing_a>, Strip>;
    }
    if constexpr (Simd::small_a > 0) {
      kernel.multiply_small = &Simd::template run<MultiplySmall<Parts>, SmallProduct>;
    }
    return kernel;
  });
}

// A transposed operand is always packed beforehand, in its own way. The tiles stay the same.
template <int Parts>
MicroKernel micro_kernel(kernels::Isa isa, Op op_a, Op op_b) {
  MicroKernel kernel = micro_kernel<Parts>(isa);
  with_simd(isa, [&](auto simd) {
    using Simd = decltype(simd);
    if (op_a != Op::none) {
      kernel.pack_a = &Simd::template run<PackTransposedA<Parts>, Packing>;
    }
    if (op_b != Op::none) {
      kernel.pack_b = &Simd::template run<PackTransposedB, Packing>;
      kernel.multiply_b_in_place = nullptr;
    }
  });
  if (op_a != Op::none || op_b != Op::none) {
    kernel.multiply_packing_a = nullptr;
    kernel.multiply_small = nullptr;
  }
  return kernel;
}

}  // namespace pintick::node_detail
