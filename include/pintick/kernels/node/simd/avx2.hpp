#pragma once

#if defined(__x86_64__)
#include <cstddef>

#include "pintick/base/config.hpp"
#include "pintick/kernels/node/simd/x86.hpp"

#define PINTICK_DETAIL_AVX2 __attribute__((target("avx2,fma")))

namespace pintick::node_detail {

// AVX2 with FMA: 16 registers of 4 doubles. See `Portable` for what the members mean.
struct Avx2 {
  using Vector = double __attribute__((vector_size(32), may_alias));
  static constexpr int width = 4;
  static constexpr bool has_non_temporal_stores = true;
  static constexpr int tile_vectors = 2;
  static constexpr int tile_columns = 6;
  static constexpr int block_rows = 72;
  static constexpr int block_depth = 520;
  static constexpr int small_a = 0;
  static constexpr bool is_fallback = false;

  template <class Kernel, class Arguments>
  PINTICK_DETAIL_AVX2 __attribute__((flatten, noinline)) static void run(
      const Arguments& arguments) {
    Kernel::template run<Avx2>(arguments);
  }

  PINTICK_DETAIL_AVX2 static void fill(Vector& to, double x) { to = Vector{x, x, x, x}; }
  PINTICK_DETAIL_AVX2 static void load(Vector& to, const double* from) { to = current(from).lanes; }
  PINTICK_DETAIL_AVX2 static void load_aligned(Vector& to, const double* from) {
    to = *reinterpret_cast<const Vector*>(from);
  }
  PINTICK_DETAIL_AVX2 static void store(double* to, const Vector& from) {
    current(to).lanes = from;
  }
  PINTICK_DETAIL_AVX2 static void store_non_temporal(double* to, const Vector& from) {
    __asm__(PINTICK_DETAIL_X86_2("vmovntpd", "%0", "%1") : "=m"(current(to)) : "x"(from));
  }
  static void finish_stores() { __asm__ volatile("sfence" ::: "memory"); }
  PINTICK_DETAIL_AVX2 static void load_first(Vector& to, const double* from, std::ptrdiff_t count) {
    Vector loaded;
    __asm__ volatile(PINTICK_DETAIL_X86_3("vmaskmovpd", "%0", "%1", "%2")
                     : "=x"(loaded)
                     : "x"(first_lanes(count)), "m"(current(from)));
    to = loaded;
  }
  PINTICK_DETAIL_AVX2 static void store_first(double* to, const Vector& from,
                                              std::ptrdiff_t count) {
    __asm__(PINTICK_DETAIL_X86_3("vmaskmovpd", "%0", "%1", "%2")
            : "+m"(current(to))
            : "x"(first_lanes(count)), "x"(from));
  }
  PINTICK_DETAIL_AVX2 static void fill_pairs(Vector& to, double first, double second) {
    to = Vector{first, second, first, second};
  }
  PINTICK_DETAIL_AVX2 static void swap_pairs(Vector& pairs) {
    pairs = Vector{pairs[1], pairs[0], pairs[3], pairs[2]};
  }
  PINTICK_DETAIL_AVX2 static void multiply(Vector& product, const Vector& by) { product *= by; }
  PINTICK_DETAIL_AVX2 static void add(Vector& sum, const Vector& term) { sum += term; }
  PINTICK_DETAIL_AVX2 static void add_product(Vector& sum, const Vector& x, const Vector& y) {
    // Without assembly, gcc may reorder a tile until its sums spill, which costs a quarter.
    Vector result = sum;
    __asm__ volatile(PINTICK_DETAIL_X86_3("vfmadd231pd", "%0", "%1", "%2")
                     : "+x"(result)
                     : "x"(x), "x"(y));
    sum = result;
  }

 private:
  using Lanes = long long __attribute__((vector_size(32)));
  struct __attribute__((packed, may_alias)) Unaligned {
    Vector lanes;
  };
  static Unaligned& current(double* first) { return *reinterpret_cast<Unaligned*>(first); }
  static const Unaligned& current(const double* first) {
    return *reinterpret_cast<const Unaligned*>(first);
  }

  PINTICK_DETAIL_AVX2 static Lanes first_lanes(std::ptrdiff_t count) {
    return Lanes{count, count, count, count} > Lanes{0, 1, 2, 3};
  }
};

}  // namespace pintick::node_detail

#undef PINTICK_DETAIL_AVX2
#endif
