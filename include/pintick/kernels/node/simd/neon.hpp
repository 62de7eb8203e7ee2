#pragma once

#if defined(__aarch64__)
#include <arm_neon.h>

#include <cstddef>

#include "pintick/base/config.hpp"

namespace pintick {
namespace node_detail {

// NEON: 32 registers of 2 doubles. See `Portable` for what the members mean.
struct Neon {
  using Vector = float64x2_t;
  static constexpr int width = 2;
  static constexpr bool has_non_temporal_stores = true;
  static constexpr int tile_vectors = 4;
  static constexpr int tile_columns = 6;
  static constexpr int block_rows = 128;
  static constexpr int block_depth = 256;
  static constexpr int small_a = 0;
  static constexpr bool is_fallback = false;

  template <class Kernel, class Arguments>
  __attribute__((flatten, noinline)) static void run(const Arguments& arguments) {
    Kernel::template run<Neon>(arguments);
  }

  static void fill(Vector& to, double value) { to = vdupq_n_f64(value); }
  static void load(Vector& to, const double* from) { to = vld1q_f64(from); }
  static void load_aligned(Vector& to, const double* from) { load(to, from); }
  static void store(double* to, const Vector& from) { vst1q_f64(to, from); }
  static void store_non_temporal(double* to, const Vector& from) {
    // There is no intrinsic for the non-temporal store.
    __asm__("stnp %d1, %d2, %0"
            : "=Q"(*reinterpret_cast<double (*)[2]>(to))
            : "w"(vget_low_f64(from)), "w"(vget_high_f64(from)));
  }
  static void finish_stores() {}
  static void load_first(Vector& to, const double* from, std::ptrdiff_t) {
    to = vsetq_lane_f64(*from, vdupq_n_f64(0), 0);
  }
  static void store_first(double* to, const Vector& from, std::ptrdiff_t) {
    *to = vgetq_lane_f64(from, 0);
  }
  static void fill_pairs(Vector& to, double first, double second) { to = Vector{first, second}; }
  static void swap_pairs(Vector& pairs) { pairs = vextq_f64(pairs, pairs, 1); }
  static void multiply(Vector& product, const Vector& by) { product = vmulq_f64(product, by); }
  static void add(Vector& sum, const Vector& term) { sum = vaddq_f64(sum, term); }
  static void add_product(Vector& sum, const Vector& x, const Vector& y) {
    sum = vfmaq_f64(sum, x, y);
  }
};

}  // namespace node_detail
}  // namespace pintick
#endif
