#pragma once

#include <string>

#include "pintick/kernels/omp/gemm_bench.hpp"

namespace pintick::cli {

// One GEMM of a shared library that the user named. The library stays loaded, since its threads may
// outlive any call.
class BlasLibrary {
 public:
  // `routine` is "dgemm" or "zgemm". Throws Error if the library cannot be loaded or lacks it.
  BlasLibrary(const std::string& name, const std::string& routine);

  // The file that holds the routine, with links followed.
  const std::string& path() const { return path_; }

  // Asks for that many threads, in whichever way the library offers.
  void set_threads(int threads) const;

  // C = op(A) op(B), on matrices without gaps.
  void multiply(const ProductShape& shape, const void* a, const void* b, void* c) const;

 private:
  void* handle_;
  void* fortran_gemm_ = nullptr;
  void* c_gemm_ = nullptr;
  bool is_complex_;
  std::string path_;
};

}  // namespace pintick::cli
