#pragma once

#include <cstddef>
#include <type_traits>

#include "pintick/kernels/node/gemm/arguments.hpp"
#include "pintick/kernels/node/op.hpp"

// <complex> is slow to compile, so the library never includes it. A program that has complex
// matrices has done so, and the standard lets their elements be read as pairs of doubles.
namespace pintick::node_detail {

template <class Scalar>
struct ScalarTraits {
  static_assert(std::is_same_v<Scalar, double>, "gemm takes double or std::complex<double>");
  using Same = Scalar;
  static constexpr int parts = 1;
  static Factor factor(double value) { return {value, 0}; }
};

template <class Scalar>
  requires std::is_same_v<typename Scalar::value_type, double>
struct ScalarTraits<Scalar> {
  using Same = Scalar;
  static constexpr int parts = 2;
  static Factor factor(const Scalar& value) { return {value.real(), value.imag()}; }
};

// For an argument that takes its type from another, so that alpha may be written as 1.
template <class Scalar>
using Same = typename ScalarTraits<Scalar>::Same;

template <class Scalar>
inline constexpr int parts_of = ScalarTraits<Scalar>::parts;

template <class Scalar>
Arguments make_arguments(Op op_a, Op op_b, std::ptrdiff_t m, std::ptrdiff_t n, std::ptrdiff_t k,
                         Scalar alpha, const Scalar* a, std::ptrdiff_t lda, const Scalar* b,
                         std::ptrdiff_t ldb, Scalar beta, Scalar* c, std::ptrdiff_t ldc) {
  using Traits = ScalarTraits<Scalar>;
  return {"gemm",
          Traits::parts,
          op_a,
          op_b,
          m,
          n,
          k,
          Traits::factor(alpha),
          reinterpret_cast<const double*>(a),
          lda,
          reinterpret_cast<const double*>(b),
          ldb,
          Traits::factor(beta),
          reinterpret_cast<double*>(c),
          ldc};
}

}  // namespace pintick::node_detail
