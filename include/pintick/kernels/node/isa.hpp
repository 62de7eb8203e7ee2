#pragma once

#include "pintick/base/config.hpp"

namespace pintick {
namespace kernels {

// The instruction sets that the kernels are written for. They are chosen at run time, and a kernel
// throws Error if it is given one that is not `supported`.
enum class Isa { portable, neon, avx2, avx512 };

// Every instruction set, fastest first.
inline constexpr Isa all_isas[] = {Isa::avx512, Isa::avx2, Isa::neon, Isa::portable};

// The enumerator as text, as --isa takes it.
inline const char* name(Isa isa) {
  constexpr const char* names[] = {"portable", "neon", "avx2", "avx512"};
  return names[static_cast<int>(isa)];
}

// Whether this processor and its operating system can run `isa`.
inline bool supported(Isa isa) {
#if defined(__x86_64__)
  __builtin_cpu_init();  // The caller may be a constructor that runs before the runtime's.
  if (isa == Isa::avx512) return __builtin_cpu_supports("avx512f");
  if (isa == Isa::avx2) return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#elif defined(__aarch64__)
  if (isa == Isa::neon) return true;
#endif
  return isa == Isa::portable;
}

// The fastest instruction set that this processor supports.
inline Isa best_isa() {
  for (const Isa isa : all_isas) {
    if (supported(isa)) return isa;
  }
  return Isa::portable;
}

}  // namespace kernels

namespace node_detail {

[[noreturn]] void throw_unsupported(kernels::Isa isa);

inline void require_supported(kernels::Isa isa) {
  if (!supported(isa)) throw_unsupported(isa);
}

}  // namespace node_detail
}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/node/isa.ipp"
#endif
