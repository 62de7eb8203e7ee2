#pragma once

// Seeded products and a naive GEMM to check them. It needs no test framework, so that it also runs
// in emulators.

#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <complex>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "pintick/base/random.hpp"
#include "pintick/kernels/node/op.hpp"

namespace products {

using pintick::Op;
using pintick::base_detail::Random;
using Complex = std::complex<double>;
using Index = std::ptrdiff_t;

inline Index between(Random& random, Index minimum, Index maximum) {
  return minimum +
         static_cast<Index>(random.below(static_cast<std::uint64_t>(maximum - minimum + 1)));
}

template <class Scalar>
Scalar random_integer(Random& random) {
  const auto part = [&] { return static_cast<double>(between(random, -8, 8)); };
  if constexpr (std::is_same_v<Scalar, Complex>) {
    return {part(), part()};
  } else {
    return part();
  }
}

inline double conjugate(double value) { return value; }
inline Complex conjugate(const Complex& value) { return std::conj(value); }

// Ends at a page that cannot be touched, so that reading one element too far crashes.
// Holds small integers, so that every order of summing gives the same result.
template <class Scalar = double>
class Matrix {
 public:
  Matrix(Index rows, Index columns, Random& random)
      : stride{rows + between(random, 0, 3)}, count{stride * (columns - 1) + rows} {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    const std::size_t bytes = (static_cast<std::size_t>(count) * sizeof(Scalar) / page + 1) * page;
    mapped_bytes_ = bytes + page;
    mapping_ = mmap(nullptr, mapped_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mprotect(mapping_, bytes, PROT_READ | PROT_WRITE) != 0)
      throw std::runtime_error{"no memory"};
    data = reinterpret_cast<Scalar*>(static_cast<char*>(mapping_) + bytes) - count;
    for (Index i = 0; i < count; ++i) {
      data[i] = i % stride < rows ? random_integer<Scalar>(random) : Scalar{NAN};
    }
  }
  Matrix(const Matrix&) = delete;
  Matrix& operator=(const Matrix&) = delete;
  ~Matrix() { munmap(mapping_, mapped_bytes_); }

  Scalar& operator()(Index row, Index column) const { return data[row + column * stride]; }
  Scalar element_of(Op op, Index row, Index column) const {
    if (op == Op::none) return (*this)(row, column);
    return op == Op::transpose ? (*this)(column, row) : conjugate((*this)(column, row));
  }

  const Index stride;
  const Index count;
  Scalar* data = nullptr;

 private:
  void* mapping_ = nullptr;
  std::size_t mapped_bytes_ = 0;
};

struct Shape {
  Index m, n, k;
};

// Mostly small, where every edge tile occurs. Some cross each limit of the blocking.
inline Shape random_shape(int number, Random& random) {
  const auto pick = [&](Index minimum, Index maximum) { return between(random, minimum, maximum); };
  if (number % 100 == 99) return {pick(321, 330), pick(3073, 3090), 1};
  if (number % 50 == 48) return {pick(321, 345), pick(1, 10), pick(521, 560)};
  if (number % 50 == 47) return {pick(250, 320), pick(1, 10), pick(240, 540)};
  if (number % 20 == 3) return {pick(100, 130), pick(9, 18), pick(170, 200)};
  if (number % 20 == 13) return {pick(57, 130), pick(1, 18), pick(120, 300)};
  if (number % 10 == 6) return {pick(1, 30), pick(1, 12), pick(257, 1100)};
  if (number % 5 == 0) return {pick(321, 520), pick(1, 20), pick(1, 12)};
  return {pick(1, 56), pick(1, 26), pick(1, 19)};
}

// Empty if `gemm` agrees with the naive product and leaves the gaps between columns alone.
template <class Scalar, class Gemm>
std::string find_mismatch(Gemm gemm, Op op_a, Op op_b, const Shape& shape, Random& random) {
  // A complex element has the size of two doubles, so half as many reach the limits of the
  // blocking.
  constexpr Index parts = std::is_same_v<Scalar, Complex> ? 2 : 1;
  const Index m = (shape.m + parts - 1) / parts;
  const Index n = (shape.n + parts - 1) / parts;
  const Index k = shape.k;
  const Scalar any = random_integer<Scalar>(random);
  const Scalar factors[] = {0, 1, -1, 0.5, any, any - std::real(any)};
  const Scalar alpha = factors[between(random, 1, 3 + parts)];
  const Scalar beta = factors[between(random, 0, 3 + parts)];
  const Matrix<Scalar> a{op_a == Op::none ? m : k, op_a == Op::none ? k : m, random};
  const Matrix<Scalar> b{op_b == Op::none ? k : n, op_b == Op::none ? n : k, random};
  const Matrix<Scalar> c{m, n, random};
  // The gaps get a number, as a NaN would hide a write.
  for (Index i = 0; i < c.count; ++i) c.data[i] = std::isnan(std::real(c.data[i])) ? 77 : c.data[i];
  std::vector<Scalar> expected(c.data, c.data + c.count);
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i < m; ++i) {
      Scalar sum = 0;
      for (Index p = 0; p < k; ++p) sum += a.element_of(op_a, i, p) * b.element_of(op_b, p, j);
      expected[static_cast<std::size_t>(i + j * c.stride)] = alpha * sum + beta * c(i, j);
      if (beta == 0.0) c(i, j) = NAN;
    }
  }
  gemm(op_a, op_b, m, n, k, alpha, a.data, a.stride, b.data, b.stride, beta, c.data, c.stride);
  for (Index i = 0; i < c.count; ++i) {
    if (c.data[i] == expected[static_cast<std::size_t>(i)]) continue;
    const char letters[] = "NTC";
    return std::string{parts == 1 ? 'd' : 'z', letters[static_cast<int>(op_a)],
                       letters[static_cast<int>(op_b)]} +
           ", m " + std::to_string(m) + ", n " + std::to_string(n) + ", k " + std::to_string(k) +
           ": wrong in row " + std::to_string(i % c.stride) + ", column " +
           std::to_string(i / c.stride) + ". ";
  }
  return "";
}

inline constexpr Op all_ops[] = {Op::none, Op::transpose, Op::conjugate};

}  // namespace products
