#pragma once

#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <string>
#include <vector>

#include "command.hpp"
#include "pintick/base/text.hpp"
#include "pintick/kernels/omp/dgemm_bench.hpp"
#include "pintick/kernels/omp/gemm_bench.hpp"

namespace pintick::cli {

// --size and --trans.
class ProductOptions {
 public:
  void declare(Options& options) {
    options.option("--size", size_,
                   "MxNxK, for C of M x N and sums of K terms, or N for squares, on each rank. "
                   "Default: 1024, and more for large teams");
    options.choice("--trans", trans_, {"NN", "NT", "NC", "TN", "TT", "TC", "CN", "CT", "CC"},
                   "For A and B, as in BLAS: N as it is, T transposed, C also conjugated");
  }

  const std::string& trans() const { return trans_; }

  // Throws Error for a bad size.
  ProductShape shape(std::ptrdiff_t default_size) const {
    const std::vector<std::ptrdiff_t> given = size_.empty() ? std::vector{default_size} : sizes();
    return {op(trans_[0]), op(trans_[1]), given.front(), given[given.size() / 2], given.back()};
  }

 private:
  static Op op(char letter) {
    return letter == 'N' ? Op::none : letter == 'T' ? Op::transpose : Op::conjugate;
  }

  std::vector<std::ptrdiff_t> sizes() const {
    std::string written = text::lower(size_);
    for (const std::string sign : {"×", "*", ","}) {
      for (std::size_t at; (at = written.find(sign)) != std::string::npos;)
        written.replace(at, sign.size(), "x");
    }
    const std::vector<std::string> words = text::split(written, 'x');
    const std::ptrdiff_t max_size =
        words.size() == 1 ? omp::DgemmBench::largest_size : ProductShape::largest_size;
    std::vector<std::ptrdiff_t> sizes;
    for (const std::string& word : words) {
      char* end = nullptr;
      const double size = std::strtod(word.c_str(), &end);
      const bool in_range = size >= 1 && size <= static_cast<double>(max_size);
      if (in_range && text::trim(end).empty() && size == std::floor(size))
        sizes.push_back(static_cast<std::ptrdiff_t>(size));
    }
    if (sizes.size() == words.size() && (sizes.size() == 1 || sizes.size() == 3)) return sizes;
    throw Error("--size must be a whole number from 1 to " +
                std::to_string(omp::DgemmBench::largest_size) + ", or three up to " +
                std::to_string(ProductShape::largest_size) + " as in 128x256x3812, got " +
                text::quoted(size_));
  }

  std::string size_;
  std::string trans_ = "NN";
};

}  // namespace pintick::cli
