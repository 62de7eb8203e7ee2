#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "pintick/base/finite.hpp"
#include "pintick/kernels/comm/buffers.hpp"
#include "pintick/kernels/comm/kernel.hpp"
#include "pintick/kernels/node/dgemm.hpp"
#include "pintick/kernels/node/gemm.hpp"
#include "pintick/kernels/node/gemm/product.hpp"
#include "pintick/kernels/node/gemm/scalar.hpp"
#include "pintick/kernels/node/op.hpp"
#include "pintick/mpi/communicator.hpp"
#include "pintick/records/description.hpp"

namespace pintick::mpi {

// Column-major C = A B, with A m x k and B k x n, and no padding.
struct SerialProduct {
  void operator()(int m, int n, int k, const double* a, const double* b, double* c) const {
    kernels::dgemm(m, n, k, 1, a, m, b, k, 0, c, m);
  }
  // C = op(A) B, for complex coefficients.
  template <class Scalar>
  void operator()(Op op_a, int m, int n, int k, const Scalar* a, const Scalar* b, Scalar* c) const {
    kernels::gemm(op_a, Op::none, m, n, k, 1, a, op_a == Op::none ? m : k, b, k, 0, c, m);
  }
};

// One step of a plane-wave code: rotate the bands with a GEMM, transpose them between ranks as a
// parallel FFT does, form the overlap matrix with a second GEMM, and sum it over ranks. The size
// is that of all the coefficients together, so more ranks each get less. With
// std::complex<double> as `Scalar` the products are NN and CN, as away from the gamma point.
template <class Product = SerialProduct, int bands = 64, class Scalar = double>
class PlaneWave : comm_detail::KernelBase {
 public:
  static constexpr KernelInfo info{
      "plane-wave", Timing::between_syncs,  sizeof(Scalar), 256 << 10, 16 << 20,
      true,         Operation::personalised};
  static Footprint footprint(std::size_t bytes, int ranks) {
    const std::size_t local = rows_for(bytes, ranks) * band_count;
    return {(local + square) * sizeof(Scalar), (2 * local + 2 * square) * sizeof(Scalar)};
  }

  explicit PlaneWave(const KernelSetting& setting)
      : KernelBase(setting),
        rows_(static_cast<int>(rows_for(bytes_, ranks_))),
        local_(rows_for(bytes_, ranks_) * band_count),
        block_(local_ / static_cast<std::size_t>(ranks_)) {}

  // Results go only to the receiving pool, so the inputs never grow from step to step.
  void operator()() {
    const Scalar* const waves = send_.next<Scalar>(local_ + square);
    const Scalar* const rotation = waves + local_;
    Scalar* const rotated = receive_.next<Scalar>(2 * local_ + 2 * square);
    Scalar* const transposed = rotated + local_;
    Scalar* const own_overlap = transposed + local_;
    const int block = parts * static_cast<int>(block_);

    multiply(Op::none, rows_, bands, waves, rotation, rotated);
    MPI_Alltoall(rotated, block, MPI_DOUBLE, transposed, block, MPI_DOUBLE, comm_);
    std::fill(transposed + block_ * static_cast<std::size_t>(ranks_), own_overlap, Scalar{});
    multiply(Op::conjugate, bands, rows_, transposed, rotated, own_overlap);
    MPI_Allreduce(own_overlap, own_overlap + square, parts * bands * bands, MPI_DOUBLE, MPI_SUM,
                  comm_);
  }

  // With constant coefficients on each rank, the overlap's entries have a known sum.
  bool check() {
    Scalar* const waves = send_.peek<Scalar>(local_ + square);
    Scalar* const results = receive_.peek<Scalar>(2 * local_ + 2 * square);
    std::fill_n(waves, local_, coefficient(rank_) * phase());
    std::fill_n(waves + local_, square, 1.0 / bands);
    std::fill_n(results, 2 * local_ + 2 * square, -1.0);
    (*this)();

    double all_ranks = 0;
    for (int from = 0; from < ranks_; ++from) all_ranks += coefficient(from);
    const double expected = bands * static_cast<double>(block_) * all_ranks * all_ranks;
    Scalar found{};
    for (std::size_t i = 0; i < square; ++i) found += results[2 * local_ + square + i];
    const node_detail::Factor error = node_detail::ScalarTraits<Scalar>::factor(found - expected);
    const double size = std::fabs(error.real) + std::fabs(error.imaginary);
    return base_detail::is_finite(size) && size < 1e-10 * expected;
  }

 private:
  static constexpr int parts = node_detail::parts_of<Scalar>;
  static constexpr std::size_t band_count = bands;
  static constexpr std::size_t square = band_count * band_count;

  // A user's `Product` for real coefficients takes no transpose, so there both products are NN.
  static void multiply([[maybe_unused]] Op op_a, int m, int k, const Scalar* a, const Scalar* b,
                       Scalar* c) {
    if constexpr (parts == 1) {
      Product{}(m, bands, k, a, b, c);
    } else {
      Product{}(op_a, m, bands, k, a, b, c);
    }
  }

  // Of size 1, so it drops out of the overlap only if that conjugates.
  static Scalar phase() {
    if constexpr (parts == 1) {
      return 1;
    } else {
      return {0.6, 0.8};
    }
  }

  // Rounded up, and to at least one coefficient for each partner in the transpose.
  static std::size_t rows_for(std::size_t bytes, int ranks) {
    const auto shares = static_cast<std::size_t>(ranks);
    const std::size_t local = std::max((bytes / sizeof(Scalar) + shares - 1) / shares, shares);
    return (local + band_count - 1) / band_count;
  }
  static double coefficient(int of_rank) { return 1 + of_rank % 3; }

  int rows_;
  std::size_t local_;
  std::size_t block_;
};

}  // namespace pintick::mpi
