#pragma once

#include <cstddef>
#include <cstring>

#include "pintick/base/config.hpp"

// A kernel is written once, over an instruction set like `Portable`. It must be inlined into that
// set's `run`, which is the only function compiled with the set's registers.
#define PINTICK_DETAIL_INLINE __attribute__((always_inline)) inline
// Arrays of vectors stay in registers only if every loop over them is unrolled, and -O2 does not.
#ifdef __CUDACC__
// nvcc warns of this pragma, but passes it to the host compiler.
#define PINTICK_DETAIL_UNROLL _Pragma("nv_diag_suppress 1675") _Pragma("GCC unroll 32")
#else
#define PINTICK_DETAIL_UNROLL _Pragma("GCC unroll 32")
#endif

namespace pintick::node_detail {

using Index = std::ptrdiff_t;

// The compiler's own pairs of doubles, for any processor, and the model for the other sets.
// Vectors go by reference: by value their calling convention would depend on the target.
struct Portable {
  using Vector = double __attribute__((vector_size(16)));
  static constexpr int width = 2;
  static constexpr bool has_non_temporal_stores = false;
  // GEMM keeps `tile_vectors` x `tile_columns` vectors of C in registers,
  static constexpr int tile_vectors = 2;
  static constexpr int tile_columns = 4;
  // and `block_rows` x `block_depth` elements of A in the second-level cache.
  static constexpr int block_rows = 96;
  static constexpr int block_depth = 256;
  // The most doubles that an A may span to be read in place. `is_small` has the other limits.
  static constexpr int small_a = 0;
  // Every build compiles this set and few run it, so its GEMM has fewer and shorter tiles.
  static constexpr bool is_fallback = true;

  template <class Kernel, class Arguments>
  __attribute__((flatten, noinline)) static void run(const Arguments& arguments) {
    Kernel::template run<Portable>(arguments);
  }

  static void fill(Vector& to, double value) { to = Vector{value, value}; }
  static void load(Vector& to, const double* from) { std::memcpy(&to, from, sizeof to); }
  static void load_aligned(Vector& to, const double* from) { load(to, from); }
  static void store(double* to, const Vector& from) { std::memcpy(to, &from, sizeof from); }
  // `to` is aligned to a vector. Call `finish_stores` before another thread reads it.
  static void store_non_temporal(double* to, const Vector& from) { store(to, from); }
  static void finish_stores() {}
  // These two touch only `count` doubles, for 0 < count < width. The other lanes load as zero.
  static void load_first(Vector& to, const double* from, Index) { to = Vector{*from, 0}; }
  static void store_first(double* to, const Vector& from, Index) { *to = from[0]; }
  // For complex numbers, each of which is a pair of lanes.
  static void fill_pairs(Vector& to, double first, double second) { to = Vector{first, second}; }
  static void swap_pairs(Vector& pairs) { pairs = Vector{pairs[1], pairs[0]}; }
  static void multiply(Vector& product, const Vector& by) { product *= by; }
  static void add(Vector& sum, const Vector& term) { sum += term; }
  static void add_product(Vector& sum, const Vector& x, const Vector& y) { sum += x * y; }
};

}  // namespace pintick::node_detail
