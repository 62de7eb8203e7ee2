#pragma once

#include <cstddef>

#include "pintick/base/config.hpp"
#include "pintick/kernels/node/isa.hpp"
#include "pintick/kernels/node/op.hpp"
#include "pintick/kernels/omp/checked_product.hpp"
#include "pintick/kernels/omp/dgemm.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/result.hpp"

namespace pintick::omp {

// The most flop/s that the team reaches with no memory traffic, all threads at once. Takes 20 ms.
double fma_peak(kernels::Isa isa = kernels::best_isa());

// A square product that the team computes repeatedly, and whose result can be checked.
class DgemmBench {
 public:
  static constexpr std::ptrdiff_t largest_size = 100000;

  static double bytes_needed(std::ptrdiff_t n) {
    return 3.0 * sizeof(double) * static_cast<double>(n) * static_cast<double>(n);
  }

  // The team touches the matrices first, so construct it after pinning.
  explicit DgemmBench(std::ptrdiff_t n, kernels::Isa isa = kernels::best_isa())
      : n_{omp_detail::validate_matrix_size(n, largest_size)},
        isa_{isa},
        matrices_{1, Op::none, Op::none, n, n, n} {
    node_detail::require_supported(isa);
  }

  void operator()() {
    omp::dgemm(n_, n_, n_, 1, matrices_.a(), n_, matrices_.b(), n_, 0, matrices_.c(), n_, isa_);
  }

  Flops work() const;

  // `validation-failed` unless C holds the product.
  Findings check() const { return matrices_.check("dgemm"); }

  // Times the product with `loop`, and checks this process's result.
  template <class Loop>
  Result measure(Loop&& loop) {
    Result result = loop.run("dgemm", work(), *this);
    for (const Finding& finding : check()) result.findings.push_back(finding);
    return result;
  }

 private:
  std::ptrdiff_t n_;
  kernels::Isa isa_;
  omp_detail::CheckedProduct matrices_;
};

}  // namespace pintick::omp

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/omp/dgemm_bench.ipp"
#endif
