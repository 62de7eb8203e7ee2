#pragma once

#include "pintick/kernels/node/isa.hpp"
#include "pintick/kernels/node/simd/avx2.hpp"
#include "pintick/kernels/node/simd/avx512.hpp"
#include "pintick/kernels/node/simd/neon.hpp"
#include "pintick/kernels/node/simd/portable.hpp"

namespace pintick::node_detail {

// Calls `visit` with a value of the type that implements `isa`.
template <class Visit>
auto with_simd(kernels::Isa isa, Visit visit) {
  require_supported(isa);
#if defined(__x86_64__)
  if (isa == kernels::Isa::avx512) return visit(Avx512{});
  if (isa == kernels::Isa::avx2) return visit(Avx2{});
#elif defined(__aarch64__)
  if (isa == kernels::Isa::neon) return visit(Neon{});
#endif
  return visit(Portable{});
}

}  // namespace pintick::node_detail
