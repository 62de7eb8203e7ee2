#pragma once

#if defined(__x86_64__)
#include <cstddef>

#include "pintick/base/config.hpp"
#include "pintick/kernels/node/simd/x86.hpp"

#define PINTICK_DETAIL_AVX512 __attribute__((target("avx512f")))

namespace pintick::node_detail {

// AVX-512: 32 registers of 8 doubles. See `Portable` for what the members mean.
struct Avx512 {
  using Vector = double __attribute__((vector_size(64), may_alias));
  static constexpr int width = 8;
  static constexpr bool has_non_temporal_stores = true;
  static constexpr int tile_vectors = 3;
  static constexpr int tile_columns = 8;
  static constexpr int block_rows = 240;
  static constexpr int block_depth = 256;
  static constexpr int small_a = 128 * 128;
  static constexpr bool is_fallback = false;

  template <class Kernel, class Arguments>
  PINTICK_DETAIL_AVX512 __attribute__((flatten, noinline)) static void run(
      const Arguments& arguments) {
    Kernel::template run<Avx512>(arguments);
  }

  PINTICK_DETAIL_AVX512 static void fill(Vector& to, double x) {
    to = Vector{x, x, x, x, x, x, x, x};
  }
  PINTICK_DETAIL_AVX512 static void load(Vector& to, const double* from) {
    to = current(from).lanes;
  }
  PINTICK_DETAIL_AVX512 static void load_aligned(Vector& to, const double* from) {
    to = *reinterpret_cast<const Vector*>(from);
  }
  PINTICK_DETAIL_AVX512 static void store(double* to, const Vector& from) {
    current(to).lanes = from;
  }
  PINTICK_DETAIL_AVX512 static void store_non_temporal(double* to, const Vector& from) {
    __asm__(PINTICK_DETAIL_X86_2("vmovntpd", "%0", "%1") : "=m"(current(to)) : "v"(from));
  }
  static void finish_stores() { __asm__ volatile("sfence" ::: "memory"); }
  PINTICK_DETAIL_AVX512 static void load_first(Vector& to, const double* from,
                                               std::ptrdiff_t count) {
    Vector loaded;
    __asm__ volatile(PINTICK_DETAIL_X86_2("vmovupd", "%0%{%2%}%{z%}", "%1")
                     : "=v"(loaded)
                     : "m"(current(from)), "Yk"(first_lanes(count)));
    to = loaded;
  }
  PINTICK_DETAIL_AVX512 static void store_first(double* to, const Vector& from,
                                                std::ptrdiff_t count) {
    __asm__(PINTICK_DETAIL_X86_2("vmovupd", "%0%{%2%}", "%1")
            : "+m"(current(to))
            : "v"(from), "Yk"(first_lanes(count)));
  }
  PINTICK_DETAIL_AVX512 static void fill_pairs(Vector& to, double first, double second) {
    to = Vector{first, second, first, second, first, second, first, second};
  }
  PINTICK_DETAIL_AVX512 static void swap_pairs(Vector& pairs) {
    pairs = Vector{pairs[1], pairs[0], pairs[3], pairs[2], pairs[5], pairs[4], pairs[7], pairs[6]};
  }
  PINTICK_DETAIL_AVX512 static void multiply(Vector& product, const Vector& by) { product *= by; }
  PINTICK_DETAIL_AVX512 static void add(Vector& sum, const Vector& term) { sum += term; }
  PINTICK_DETAIL_AVX512 static void add_product(Vector& sum, const Vector& x, const Vector& y) {
    // In assembly, for the reason given in `Avx2`.
    Vector result = sum;
    __asm__ volatile(PINTICK_DETAIL_X86_3("vfmadd231pd", "%0", "%1", "%2")
                     : "+v"(result)
                     : "v"(x), "v"(y));
    sum = result;
  }

  // For products whose A is read in place, which only this set has.
  PINTICK_DETAIL_AVX512 static void fill_halves(Vector& to, const double* half) {
    using Half = const double[width / 2];
    Vector both;
    __asm__(PINTICK_DETAIL_X86_2("vbroadcastf64x4", "%0", "%1")
            : "=v"(both)
            : "m"(*reinterpret_cast<Half*>(half)));
    to = both;
  }
  // The first half of `second` replaces the second half of `first`.
  PINTICK_DETAIL_AVX512 static void join_halves(Vector& first, const Vector& second) {
    pick_pairs<0x44>(first, second);
  }
  // The four halves are the rows of a square.
  PINTICK_DETAIL_AVX512 static void transpose_halves(Vector& first, Vector& second) {
    Vector rest = first;
    pick_lanes(first, second, Lanes{0, 4, 8, 12, 1, 5, 9, 13});
    pick_lanes(rest, second, Lanes{2, 6, 10, 14, 3, 7, 11, 15});
    second = rest;
  }
  PINTICK_DETAIL_AVX512 static void add_halves(Vector& halves) {
    Vector swapped = halves;
    pick_pairs<0x4E>(swapped, halves);
    halves += swapped;
  }

 private:
  using Lanes = long long __attribute__((vector_size(64)));
  struct __attribute__((packed, may_alias)) Unaligned {
    Vector lanes;
  };
  static Unaligned& current(double* first) { return *reinterpret_cast<Unaligned*>(first); }
  static const Unaligned& current(const double* first) {
    return *reinterpret_cast<const Unaligned*>(first);
  }

  static unsigned short first_lanes(std::ptrdiff_t count) {
    return static_cast<unsigned short>((1U << count) - 1);
  }
  // Two pairs of lanes from `first` and two from `second`, each named by two bits.
  template <int pairs>
  PINTICK_DETAIL_AVX512 static void pick_pairs(Vector& first, const Vector& second) {
    Vector picked;
    __asm__(PINTICK_DETAIL_X86_4("vshuff64x2", "%0", "%1", "%2", "%3")
            : "=v"(picked)
            : "v"(first), "v"(second), "i"(pairs));
    first = picked;
  }
  // The lanes of `second` are numbered from 8.
  PINTICK_DETAIL_AVX512 static void pick_lanes(Vector& first, const Vector& second,
                                               const Lanes& lanes) {
    Vector picked = first;
    __asm__(PINTICK_DETAIL_X86_3("vpermt2pd", "%0", "%1", "%2")
            : "+v"(picked)
            : "v"(lanes), "v"(second));
    first = picked;
  }
};

}  // namespace pintick::node_detail

#undef PINTICK_DETAIL_AVX512
#endif
