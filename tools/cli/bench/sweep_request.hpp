#pragma once

#include <vector>

#include "pintick/kernels/comm/sweep/options.hpp"

namespace pintick::cli {

// What a communication kernel's command line asks for.
struct SweepRequest {
  mpi::SweepOptions options;
  bool over_counts = false;  // Of ranks, or for multipair of pairs.
  std::vector<int> counts;
  bool arrivals = false;
  bool is_complex = false;  // For plane-wave: complex coefficients.
};

}  // namespace pintick::cli
